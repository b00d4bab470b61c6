import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { groupBy } from "./collections.ts";
import { systemCode } from "./errors.ts";

/** A program with its arguments. No shell reads them. */
export interface Command {
  program: string;
  args: string[];
}

export interface Exit {
  code: number | null;
  signal: string | null;
}

/** What an environment starts and a runtime speaks to; neither knows more about the other. */
export interface AgentProcess {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  exited: Promise<Exit>;
  /** Ends the process and all that it started. */
  end(): Promise<void>;
}

const POLL_MS = 20;
const GRACE_MS = 2000;

export function describeExit({ code, signal }: Exit): string {
  return signal ? `was ended by ${signal}` : `exited with status ${code}`;
}

/** False when the time ran out first. */
export async function waitUntil(condition: () => boolean, timeoutMs = Number.POSITIVE_INFINITY): Promise<boolean> {
  const started = Date.now();
  while (!condition()) {
    const waited = Date.now() - started;
    if (waited > timeoutMs) return false;
    await sleep(Math.min(POLL_MS + waited / 50, 200));
  }
  return true;
}

/** A negative id names a process group. A process that has already gone is no error. */
export function sendSignal(id: number, signal: NodeJS.Signals): void {
  try {
    process.kill(id, signal);
  } catch (error) {
    if (systemCode(error) !== "ESRCH" && systemCode(error) !== "EPERM") throw error;
  }
}

/**
 * Ends `group`, the group of every process whose environment gives `variable` the value `marker`, and those of their
 * descendants. The marker survives setsid and the death of a parent, and a reused process id cannot have it. A
 * descendant with another value belongs to another session, and is left alone.
 */
export async function endMarkedProcesses(variable: string, marker: string, group?: number): Promise<void> {
  const groups = new Set(group === undefined ? [] : [group]);
  const isMarked = ({ environment }: Running): boolean => environment.includes(`${variable}=${marker}`);
  const signalAll = (signal: NodeJS.Signals): boolean => {
    const running = listProcesses();
    const childrenOf = groupBy(running, ({ parent }) => parent);
    const found = new Set(running.filter((each) => isMarked(each) || groups.has(each.group)));
    for (const each of found) {
      groups.add(each.group);
      for (const child of childrenOf.get(each.id) ?? [])
        if (!child.environment.includes(`${variable}=`)) found.add(child);
    }
    // The id of a group that has emptied may be reused, so it is forgotten at once.
    for (const id of groups) if (!running.some((each) => each.group === id)) groups.delete(id);
    for (const id of groups) sendSignal(-id, signal);
    return groups.size === 0;
  };
  if (signalAll("SIGTERM")) return;
  await waitUntil(() => !listProcesses().some((each) => groups.has(each.group)), GRACE_MS);
  await waitUntil(() => signalAll("SIGKILL"), GRACE_MS);
}

interface Running {
  id: number;
  parent: number;
  group: number;
  environment: string;
}

/** The processes that we may inspect, less those that have ended and wait to be reaped. */
function listProcesses(): Running[] {
  if (process.platform !== "linux") {
    const table = execFileSync("ps", ["-xEww", "-o", "state=,pid=,ppid=,pgid=,command="], {
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    return [...table.matchAll(/^\s*[^Z\s]\S*\s+(\d+)\s+(\d+)\s+(\d+)\s.*$/gm)].map(
      ([environment, id, parent, group]) => ({
        id: Number(id),
        parent: Number(parent),
        group: Number(group),
        environment,
      }),
    );
  }
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
        const [state, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
        return state === "Z"
          ? []
          : {
              id: Number(pid),
              parent: Number(parent),
              group: Number(group),
              environment: readFileSync(`/proc/${pid}/environ`, "latin1"),
            };
      } catch {
        return []; // It ended meanwhile, or is another user's.
      }
    });
}
