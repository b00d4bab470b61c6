// A file's size, inode and times, for those who look at thousands of files in every command.
import { lstatSync, type Stats, statSync } from "node:fs";

export type FileTimes = Pick<Stats, "size" | "ino" | "mtimeMs" | "ctimeMs">;

/** Undefined when there is no such file. Other failures are thrown. */
export type TimesReader = (path: string) => FileTimes | undefined;

type RawStat = (path: string, bigint: false, request: undefined, throwIfNoEntry: false) => Float64Array | undefined;

const IF_PRESENT = { throwIfNoEntry: false };
// Places in the array that Node 20's binding fills. A time is seconds, then nanoseconds.
const [INODE, SIZE, MTIME, CTIME] = [7, 8, 12, 14];

/**
 * Node 20 makes four Dates for every file, which costs more than the system call, so there the binding beneath is called.
 * That line of Node no longer changes, and later ones make their Dates on demand.
 */
function readerFor(name: "stat" | "lstat", plain: typeof statSync): TimesReader {
  const isOpen = process.version.startsWith("v20.") && !("permission" in process);
  if (!isOpen) return (path) => plain(path, IF_PRESENT);
  const raw = (process as unknown as { binding(module: "fs"): Record<typeof name, RawStat> }).binding("fs");
  return (path) => {
    const fields = raw[name](path, false, undefined, false);
    return (
      fields && {
        size: fields[SIZE] as number,
        ino: fields[INODE] as number,
        mtimeMs: (fields[MTIME] as number) * 1e3 + (fields[MTIME + 1] as number) / 1e6,
        ctimeMs: (fields[CTIME] as number) * 1e3 + (fields[CTIME + 1] as number) / 1e6,
      }
    );
  };
}

/** Of a link itself. */
export const ownTimes = readerFor("lstat", lstatSync);
/** Of what a link leads to. */
export const targetTimes = readerFor("stat", statSync);
