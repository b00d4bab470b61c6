// A worktree that turns up in a new place may be an old copy. Committing its files would undo what its branch has gained.

import { changedPaths, detachAt, git, splitLines, unfinishedOperation, worktreeHead } from "../../base/git/index.ts";
import { displayPath, shellWord, someOf } from "../../base/index.ts";
import type { Workspace } from "../../workspace/index.ts";
import { type Task, TaskGraph } from "../graph/index.ts";
import { type Place, snapshotOf, type Worktree, worktreesOf } from "../worktrees/index.ts";

const COMMITS_SEARCHED = 200;

/** Off its branch, nothing is committed from it until the user has chosen. No file changes. */
export async function detachIfOldCopy(workspace: Workspace, place: Place): Promise<void> {
  const task = new TaskGraph(workspace).get(place.task);
  const record = worktreesOf(workspace, task).find(({ repo }) => repo === place.repo);
  const worktree = record && { ...record, path: place.path };
  const head = worktree && (await worktreeHead(worktree));
  if (!worktree || !head?.branch || (await unfinishedOperation(worktree, head))) return;
  // Every command passes here until it succeeds, so a worktree that git cannot read must not stop them all.
  const past = await likeliestPast(task, worktree, head.commit).catch((error: Error) =>
    workspace.host.warn(`cannot tell whether ${worktree.path} is an old copy: ${error.message}`),
  );
  if (!past) return;

  await detachAt(worktree, past.commit);
  const gitThere = `git -C ${shellWord(worktree.path)}`;
  workspace.host.warn(
    `${worktree.path} looks like an old copy, and was taken off ${head.branch}: ` +
      `it undoes commits in ${someOf(past.undone.map(displayPath), 5)}. ` +
      `To catch up: ${gitThere} stash --include-untracked && ${gitThere} switch ${head.branch}. ` +
      `If the edits are meant: ${gitThere} symbolic-ref HEAD refs/heads/${head.branch}`,
  );
}

/** Of the task's earlier commits that some edit goes back to, the one that differs least from the worktree's files. */
async function likeliestPast(
  task: Task,
  worktree: Worktree,
  tip: string,
): Promise<{ commit: string; undone: string[] } | undefined> {
  const files = (await snapshotOf(task, worktree)) ?? tip;
  const edits = await changedPaths(worktree, tip, files);
  if (edits.length === 0) return undefined;
  const own = ["--first-parent", `--max-count=${COMMITS_SEARCHED}`, tip, `^${worktree.startCommit}`];
  const candidates: Array<{ commit: string; undone: string[]; distance: number }> = [];
  for (const commit of [...splitLines(await git(worktree, ["rev-list", ...own])).slice(1), worktree.startCommit]) {
    const differing = new Set(await changedPaths(worktree, commit, files));
    const undone = edits.filter((path) => !differing.has(path));
    if (undone.length > 0) candidates.push({ commit, undone, distance: differing.size });
  }
  return candidates.sort((one, other) => one.distance - other.distance)[0];
}
