// What a worker keeps for one job. It is all in files, so a restarted worker finds its runners again.

import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readJsonIfWhole, statsOf } from "../../base/files.ts";
import { isLocked } from "../../base/lock.ts";
import { replaceFile } from "../../base/storage.ts";
import type { Job } from "./protocol.ts";

/** A seat whose runner is not started in this time no longer takes a place, and after a day it is removed. */
const RESERVED_MS = 30_000;
const KEPT_MS = 86_400_000;

interface Contents {
  /** From the worker. */
  claim: Pick<Job, "kind"> & { credential: string };
  /** Null once the attempt is over, for a keeper that cannot hear so from the coordinator. */
  url: string | null;
  /** From the keeper, once it holds the lock: why it is not connected, or null if it is. */
  status: { trouble: string | null };
}

export class Seat {
  readonly folder: string;
  /** Its keeper holds this for as long as it lives. */
  readonly lock: string;

  constructor(folder: string) {
    this.folder = folder;
    this.lock = join(folder, "lock");
  }

  read<Name extends keyof Contents>(name: Name): Contents[Name] | undefined {
    return readJsonIfWhole(join(this.folder, name));
  }

  write<Name extends keyof Contents>(name: Name, value: Contents[Name]): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    replaceFile(join(this.folder, name), [JSON.stringify(value)]);
  }

  /** A seat has one keeper, ever. */
  get hasStarted(): boolean {
    return existsSync(join(this.folder, "status"));
  }

  get isRunning(): boolean {
    return this.hasStarted && isLocked(this.lock);
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** How many attempts hold a place. Seats that are over are removed on the way. */
export function placesTaken(folder: string): number {
  return readdirSync(folder).filter((name) => {
    const seat = new Seat(join(folder, name));
    const [hasStarted, age] = [seat.hasStarted, Date.now() - (statsOf(seat.folder)?.mtimeMs ?? 0)];
    const isInUse = hasStarted ? seat.isRunning : age < RESERVED_MS;
    if (!isInUse && (hasStarted || age > KEPT_MS)) seat.remove();
    return isInUse && seat.read("claim")?.kind === "attempt";
  }).length;
}
