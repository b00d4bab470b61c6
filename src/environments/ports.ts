// Ports for a task's servers, so that tasks which run side by side never meet on one.
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { AuwaiError, systemCode } from "../base/errors.ts";
import type { Host } from "../base/host.ts";
import { tryLock } from "../base/lock.ts";
import { digest } from "../base/text.ts";

// Above the ports that services commonly take, and below those that systems hand to outgoing connections.
const FIRST_PORT = 20_000;
const BLOCKS = 1200;
const BLOCK_SIZE = 10;

/**
 * Reserves a block of free ports while `work` runs, and gives it the first. One `owner` gets the same
 * block whenever that is free, so a port that setup wrote into a file stays right.
 */
export async function withPorts<T>({ home }: Host, owner: string, work: (first: number) => Promise<T>): Promise<T> {
  const preferred = Number.parseInt(digest(owner, 8), 16);
  for (let offset = 0; offset < BLOCKS; offset++) {
    const first = FIRST_PORT + ((preferred + offset) % BLOCKS) * BLOCK_SIZE;
    const release = tryLock(join(home, "ports", String(first)));
    if (!release) continue;
    try {
      const ports = Array.from({ length: BLOCK_SIZE }, (_, at) => first + at);
      if (!(await Promise.all(ports.map(isTaken))).includes(true)) return await work(first);
    } finally {
      release();
    }
  }
  throw new AuwaiError("failed", `no ${BLOCK_SIZE} ports in a row are free`, "stop some tasks or servers first");
}

async function isTaken(port: number): Promise<boolean> {
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
    return false;
  } catch (error) {
    // Where listening is forbidden altogether there is nothing to compete for.
    return systemCode(error) === "EADDRINUSE";
  } finally {
    await new Promise((closed) => server.close(closed));
  }
}
