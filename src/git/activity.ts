// Whether a git that may hold a lock is running. Git's lock files do not name their owner.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { canonical } from "../base/files.ts";

const GIT = /^(?:\S*\/)?git\s/;
/** Editors and pagers keep these running for hours, and they take no lock. */
const ONLY_READS =
  /^\S+(?: -[cC] \S+| --\S+)* (?:blame|cat-file|check-ignore|diff|fsmonitor--daemon|grep|help|log|show)(?: |$)/;

/** Where the system does not tell a process's folder, a git anywhere counts. */
export function isGitWritingIn(top: string): boolean {
  return commandLinesIn(canonical(top)).some((line) => GIT.test(line) && !ONLY_READS.test(line));
}

function commandLinesIn(folder: string): string[] {
  if (process.platform !== "linux")
    return execFileSync("ps", ["-xww", "-o", "command="], { encoding: "utf8", maxBuffer: 2 ** 28 }).split("\n");
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        if (readlinkSync(`/proc/${pid}/cwd`) !== folder) return [];
        return readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
      } catch {
        return []; // It ended meanwhile, or is another user's.
      }
    });
}
