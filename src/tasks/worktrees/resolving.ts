// Handing conflicts to an agent, and telling which of them it has left.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  beginMerge,
  type Change,
  type Conflict,
  isUnmerged,
  markUnmerged,
  pendingChanges,
} from "../../base/git/index.ts";
import { displayPath, fingerprint, someOf, statsOf } from "../../base/index.ts";
import type { Workspace } from "../../workspace/index.ts";
import { makeWayFor } from "./byproducts.ts";
import { type Fingerprints, saveWorktree, type Worktree } from "./worktree-store.ts";

const MAX_CONFLICTS = 200;

export function hasMarkers(worktree: Worktree, path: string): boolean {
  const file = join(worktree.path, path);
  const isFile = statsOf(file)?.isFile();
  return isFile === true && /^(?:<{7}|>{7}) /m.test(readFileSync(file, "latin1"));
}

/** Leaves the worktree in the middle of the merge that has the conflict `open`. The `committed` ones are in its HEAD. */
export async function beginResolving(
  workspace: Workspace,
  worktree: Worktree,
  open: Conflict,
  committed: readonly Conflict[],
): Promise<void> {
  await makeWayFor(worktree, open.source.commit);
  saveWorktree(workspace, worktree, { unmerged: null });
  await beginMerge(worktree, open.source);
  for (const conflict of committed) {
    // Nothing else would show that these were ever in conflict.
    const unmarked = conflict.files.filter((path) => !open.files.includes(path) && !hasMarkers(worktree, path));
    if (unmarked.length > 0) await markUnmerged(worktree, conflict, unmarked);
  }
  const unmerged: Fingerprints = (await pendingChanges(worktree, "moved"))
    .filter(isUnmerged)
    .map(({ path }) => [path, fingerprint(join(worktree.path, path))]);
  saveWorktree(workspace, worktree, { unmerged });
}

/** The files with markers, and those that are as the merge left them: a binary file or a deletion has no markers. */
export function remainingConflicts(worktree: Worktree, changes: readonly Change[]): string[] {
  const unmerged = new Set(changes.filter(isUnmerged).map(({ path }) => path));
  const asMerged = worktree.unmerged && new Map(worktree.unmerged);
  const isUntouched = (path: string): boolean =>
    unmerged.has(path) && (!asMerged || asMerged.get(path) === fingerprint(join(worktree.path, path)));
  return [...new Set([...worktree.conflicts, ...unmerged])].filter(
    (path) => isUntouched(path) || hasMarkers(worktree, path),
  );
}

/** `conflicts` are given as `repo:path`. */
export function conflictInstructions(conflicts: readonly string[]): string {
  return [
    "## Resolve these conflicts first",
    "The work that this task builds on conflicts in the files below. Keep the intent of both sides, and remove every conflict marker. A binary file, or one that a side deleted, has no markers: settle it with `git add` or `git rm`. Do not abort the merge.",
    someOf(conflicts.map(displayPath), MAX_CONFLICTS),
  ].join("\n");
}
