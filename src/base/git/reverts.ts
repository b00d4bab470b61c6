// Taking work back out of a branch so that it can be merged again. A plain revert leaves the work's commits in the
// history, and a later merge of them brings nothing. So the undoing commit is made on top of the work, and both sides
// get it: the base with its effect, and the work's own branch without.
import { commitTree, lastingCommit } from "./commits.ts";
import { changedPaths } from "./diffs.ts";
import { mergeTrees } from "./merging.ts";
import { branchTip, commitsMissingFrom, isAncestor, resolveCommit } from "./refs.ts";
import { type Repository, withRepositoryLock } from "./repository.ts";
import { type GitFolder, git } from "./run.ts";
import { squash, workMissingFrom } from "./squashes.ts";

const UNDOINGS = "refs/auwai/reverts";

export interface Undoing {
  work: string;
  /** A child of `work`, with the files as they were before it. */
  commit: string;
  message: string;
}

/** It is made once, so that a revert which was cut off knows what it has done. */
export async function undoingOf(folder: GitFolder, work: string, before: string, message: string): Promise<Undoing> {
  const ref = `${UNDOINGS}/${work}`;
  const commit =
    (await resolveCommit(folder, ref)) ?? (await lastingCommit(folder, `${before}^{tree}`, [work], message));
  await git(folder, ["update-ref", ref, commit]);
  return { work, commit, message };
}

/** `tip` without the work, or the files in which later commits are in the way. It moves nothing. */
export async function revertOnto(
  folder: GitFolder,
  tip: string,
  { work, commit, message }: Undoing,
): Promise<{ commit: string; conflicts: string[] }> {
  const lacking = await workMissingFrom(folder, tip, [work, commit]);
  if (!lacking.includes(commit)) return { commit: tip, conflicts: [] };
  if (tip === work) return { commit, conflicts: [] };
  // With the work as the only common ancestor, exactly its changes are undone, also after a squash or a rebase.
  const ours = await commitTree(folder, `${tip}^{tree}`, [work], "The base");
  const { tree, files } = await mergeTrees(folder, async (each) => each, ours, commit);
  const wasDropped = lacking.includes(work) && (await changedPaths(folder, tip, tree)).length === 0;
  if (files.length > 0 || wasDropped) return { commit: tip, conflicts: files };
  const merge = await lastingCommit(folder, tree, [tip, commit], message);
  const isInHistory = await isAncestor(folder, work, tip);
  return { commit: isInHistory ? merge : await squash(folder, tip, merge, message), conflicts: [] };
}

/** Gives `branch` the undoings as parents and keeps its files, so that its checkout need not change. */
export async function keepWorkOn(
  repository: Repository,
  branch: string,
  otherwiseAt: string,
  undoings: readonly string[],
  message: string,
): Promise<void> {
  const tip = await branchTip(repository, branch);
  const start = tip ?? otherwiseAt;
  const parents = [start, ...(await commitsMissingFrom(repository, start, undoings))];
  const commit = parents.length > 1 ? await lastingCommit(repository, `${start}^{tree}`, parents, message) : start;
  await withRepositoryLock(repository, () =>
    git(repository, ["update-ref", `refs/heads/${branch}`, commit, tip ?? ""]),
  );
}
