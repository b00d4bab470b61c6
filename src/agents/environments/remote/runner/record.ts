// What a clone remembers about itself: above all, which of its untracked files are nobody's work.
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type GitFolder, isUntracked, unsavedChanges } from "../../../../base/git/index.ts";
import { filesAt, fingerprint, readText } from "../../../../base/index.ts";

export interface CloneRecord {
  /** The branch that Auwai put it on. Null until it has a checkout. */
  branch: string | null;
  /** Stands for the inputs that it was last set up with. */
  setUpFor: string | null;
  copies: string[];
  /** The fingerprints of the files that copying, setup and checks made. */
  made: Record<string, string>;
  /** While one of those runs, or after it was killed: the files that were work before it. */
  earlierWork: string[] | null;
}

function recordPath({ path }: GitFolder): string {
  return join(path, ".git", "auwai.json");
}

export function hasRecord(clone: GitFolder): boolean {
  return existsSync(recordPath(clone));
}

export function readRecord(clone: GitFolder): CloneRecord {
  const empty = { branch: null, setUpFor: null, copies: [], made: {}, earlierWork: null };
  return hasRecord(clone) ? JSON.parse(readText(recordPath(clone))) : empty;
}

export function changeRecord(clone: GitFolder, change: Partial<CloneRecord>): void {
  writeFileSync(`${recordPath(clone)}.new`, JSON.stringify({ ...readRecord(clone), ...change }));
  renameSync(`${recordPath(clone)}.new`, recordPath(clone));
}

/** A test of an untracked file. */
export function byproductsIn(clone: GitFolder): (path: string) => boolean {
  const { made, earlierWork } = readRecord(clone);
  const work = earlierWork && new Set(earlierWork);
  return (path) => (work ? !work.has(path) : made[path] === fingerprint(join(clone.path, path)));
}

/** Ignored ones too. */
export async function untrackedFiles(clone: GitFolder): Promise<string[]> {
  return (await unsavedChanges(clone)).filter(isUntracked).flatMap(({ path }) => filesAt(clone.path, path));
}

export async function beginScript(clone: GitFolder): Promise<void> {
  const isByproduct = byproductsIn(clone);
  changeRecord(clone, { earlierWork: (await untrackedFiles(clone)).filter((path) => !isByproduct(path)) });
}

export async function endScript(clone: GitFolder): Promise<void> {
  if (readRecord(clone).earlierWork === null) return;
  const files = (await untrackedFiles(clone)).filter(byproductsIn(clone));
  const made = Object.fromEntries(files.map((path) => [path, fingerprint(join(clone.path, path))]));
  changeRecord(clone, { made, earlierWork: null });
}
