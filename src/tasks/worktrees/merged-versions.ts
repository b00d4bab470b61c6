// The versions of a task's work that are on a base. A rejection reopens the task, and takes none of them off.
import type { Database } from "../../base/index.ts";
import { stateOf, type Workspace } from "../../workspace/index.ts";
import { isMerged, type Task } from "../graph/index.ts";
import { readIntent } from "./merge-intent.ts";
import { type WorktreeRecord, worktreesOf } from "./worktree-store.ts";

/** What tells a version's own changes from those that it stood on. */
export interface MergedVersion
  extends Pick<
    WorktreeRecord,
    "task" | "repo" | "baseCommit" | "startCommit" | "laterInputs" | "landedOn" | "landedBranch"
  > {
  approvedCommit: string;
}

/** Oldest first. */
export function mergedVersionsOf(workspace: Workspace, task: Task): MergedVersion[] {
  const fields = `'task', task, 'repo', repo, 'baseCommit', base_commit, 'startCommit', start_commit,
    'laterInputs', json(later_inputs), 'approvedCommit', approved_commit, 'landedOn', landed_on,
    'landedBranch', landed_branch`;
  const from = "FROM merged_versions WHERE task = ? ORDER BY rowid";
  const earlier = stateOf(workspace).objects<MergedVersion>(fields, from, task.number);
  const isNew = ({ repo, approvedCommit }: MergedVersion): boolean =>
    !earlier.some((each) => each.repo === repo && each.approvedCommit === approvedCommit);
  return [...earlier, ...approvedVersion(workspace, task).filter(isNew)];
}

/** Whatever its status, and also where only an earlier version is. */
export function isOnBase(workspace: Workspace, task: Task): boolean {
  return task.mergedAt !== null || mergedVersionsOf(workspace, task).length > 0;
}

/** Of a half-merged task, only in the repositories whose base has moved. */
function approvedVersion(workspace: Workspace, task: Task): MergedVersion[] {
  const moved = readIntent(stateOf(workspace), task.number).filter((step) => step.change === "merge" && step.moved);
  return worktreesOf(workspace, task).flatMap((worktree) => {
    const { repo, baseCommit, startCommit, laterInputs, approvedCommit, approvedFiles } = worktree;
    const step = moved.find((each) => each.repo === repo);
    if (approvedCommit === null || approvedFiles.length === 0 || !(step || isMerged(task))) return [];
    const landed = { landedOn: step?.from ?? worktree.landedOn, landedBranch: step?.branch ?? worktree.landedBranch };
    return { task: task.number, repo, baseCommit, startCommit, laterInputs, approvedCommit, ...landed };
  });
}

/** For a task whose approval is about to be withdrawn. The caller holds a transaction. */
export function rememberMergedVersions(workspace: Workspace, task: Task): MergedVersion[] {
  const [db, versions] = [stateOf(workspace), mergedVersionsOf(workspace, task)];
  forgetMergedVersions(db, task.number);
  for (const version of versions) db.insert("merged_versions", { ...version });
  return versions;
}

export function forgetMergedVersions(db: Database, task: number): void {
  db.run("DELETE FROM merged_versions WHERE task = ?", task);
}

/** The numbers of the tasks that were rejected with work on a base. */
export function tasksWithMergedVersions(db: Database): Set<number> {
  return new Set(db.column<number>("SELECT task FROM merged_versions"));
}
