// Moving and copying whole folders, so that a crash at any point leaves a whole one at one of the two places.
import { randomUUID } from "node:crypto";
import { cpSync, lstatSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { systemCode } from "./errors.ts";

/** `to` does not exist yet. Sockets and pipes hold nothing, and are left out. */
export function copyWhole(from: string, to: string): void {
  const partial = `${to}.partial`;
  const filter = (path: string): boolean => {
    const stats = lstatSync(path);
    return !stats.isSocket() && !stats.isFIFO();
  };
  removeWhole(partial);
  mkdirSync(dirname(to), { recursive: true });
  try {
    cpSync(from, partial, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter });
    renameSync(partial, to);
  } finally {
    removeWhole(partial);
  }
}

/** `to` does not exist yet. It may be on another disk. */
export function moveWhole(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  if (tryRename(from, to)) return;
  copyWhole(from, to);
  // Half of a folder must not pass for the folder. A container's lower layer cannot even be renamed in place.
  const spent = `${from}.${randomUUID()}.moved`;
  removeWhole(tryRename(from, spent) ? spent : from);
}

export function removeWhole(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

/** False when the two are on different disks. */
function tryRename(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch (error) {
    if (systemCode(error) === "EXDEV") return false;
    throw error;
  }
}
