// All that git knows of a checkout, as plain data, so that a checkout elsewhere can be brought to the same state.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Selection, stage, withSpareIndex } from "./commits.ts";
import { resolveCommit } from "./refs.ts";
import { type GitFolder, git, splitNul, tryGit } from "./run.ts";
import { isUnmerged } from "./status.ts";
import type { Head } from "./worktrees.ts";

export interface CheckoutState {
  head: string;
  /** Its files, uncommitted work included. */
  tree: string;
  /** The other side of a merge that is under way. */
  merging: string | null;
  /** The index entries of its conflicts, as `git ls-files --unmerged` gives them. */
  unmerged: string[];
}

export function isSameState(one: CheckoutState, other: CheckoutState | undefined): boolean {
  const print = ({ head, tree, merging, unmerged }: CheckoutState): string => [head, tree, merging, ...unmerged].join();
  return other !== undefined && print(one) === print(other);
}

/** The objects that another repository needs for this state, with all that they lead to. */
export function objectsOf({ head, tree, merging, unmerged }: CheckoutState): string[] {
  const blobs = unmerged.flatMap((entry) => /^1[02]\d{4} (\w+)/.exec(entry)?.[1] ?? []);
  return [head, tree, ...(merging ? [merging] : []), ...blobs];
}

/** It adds objects, and changes nothing else. */
export async function captureState(folder: GitFolder, head: Head, selection: Selection): Promise<CheckoutState> {
  const tree =
    selection.taken.length === 0
      ? await git(folder, ["rev-parse", `${head.commit}^{tree}`])
      : await withSpareIndex(folder, head.gitDir, async (aside) => {
          cpSync(join(head.gitDir, "index"), aside.index, { preserveTimestamps: true });
          await stage(aside, selection);
          return git(aside, ["write-tree"]);
        });
  return {
    head: head.commit,
    tree,
    merging: (await resolveCommit(folder, "MERGE_HEAD")) ?? null,
    unmerged: selection.taken.some(isUnmerged) ? splitNul(await git(folder, ["ls-files", "--unmerged", "-z"])) : [],
  };
}

/**
 * Takes a checkout's files and index from the tree `from` to `state`; the caller moves its HEAD. An edit that was made
 * since `from` stays, and git refuses rather than overwrite one.
 */
export async function restoreFiles(
  folder: GitFolder,
  gitDir: string,
  from: string,
  state: CheckoutState,
): Promise<void> {
  await git(folder, ["read-tree", "--reset", "--no-recurse-submodules", from]);
  if (from !== state.tree) {
    await tryGit(folder, ["update-index", "-q", "--refresh"]);
    await git(folder, ["read-tree", "-m", "-u", "--no-recurse-submodules", from, state.tree]);
  }
  // Mode 0 takes the path's ordinary entry away.
  const removals = state.unmerged.map((entry) => entry.replace(/^\d+ (\w+) \d/, "0 $1 0"));
  const entries = [...removals, ...state.unmerged].map((entry) => `${entry}\0`).join("");
  if (entries) await git(folder, ["update-index", "-z", "--index-info"], entries);

  if (state.merging) writeFileSync(join(gitDir, "MERGE_HEAD"), `${state.merging}\n`);
  else for (const file of ["MERGE_HEAD", "MERGE_MSG", "MERGE_MODE"]) rmSync(join(gitDir, file), { force: true });
}
