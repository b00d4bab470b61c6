// What a task has to show for itself.

import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { changedPaths, checkoutRoot, git, pendingChanges } from "../../base/git/index.ts";
import { type Member, stateOf, type Workspace } from "../../workspace/index.ts";
import { type Task, TaskGraph, type Tips } from "../graph/index.ts";
import { leftOutOf, locatedWorktrees, mayBeWork, reposOf } from "../worktrees/index.ts";
import { foundationOf } from "./changes.ts";

/** Work is a changed file, committed or not, or a child. Traces are notes, or packages that it installed. */
export type Evidence = "work" | "traces" | "nothing";

interface Place {
  inPlace: boolean;
  tips: Tips;
  /** When the task was first started. */
  since: string;
}

export async function evidenceOf(workspace: Workspace, task: Task, place: Place): Promise<Evidence> {
  if (new TaskGraph(workspace).children(task).length > 0 || (await hasChangedFile(workspace, task, place)))
    return "work";
  const leftOut = leftOutOf(workspace, task);
  if (leftOut.some(mayBeWork)) return "work";
  const hasNotes = stateOf(workspace).get("SELECT 1 FROM notes WHERE task = ?", task.number) !== undefined;
  return hasNotes || leftOut.length > 0 ? "traces" : "nothing";
}

async function hasChangedFile(workspace: Workspace, task: Task, { inPlace, tips, since }: Place): Promise<boolean> {
  if (inPlace) {
    for (const repo of reposOf(workspace, task)) if (await hasChangedSince(repo, Date.parse(since))) return true;
    return false;
  }
  for (const located of await locatedWorktrees(workspace, task)) {
    const tip = tips.find(({ repo }) => repo === located.worktree.repo)?.commit;
    if (tip === undefined || tip === located.worktree.startCommit) continue;
    if ((await changedPaths(located.repo, await foundationOf(located, tip), tip)).length > 0) return true;
  }
  return false;
}

/** The user's checkout may have had edits before. In a folder that is no repository nobody can tell, so it may have. */
async function hasChangedSince(repo: Member, since: number): Promise<boolean> {
  const root = await checkoutRoot(repo);
  if (root === undefined) return true;
  // A file that was deleted has changed its folder.
  const changedAt = (path: string): number =>
    lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? changedAt(dirname(path));
  if ((await pendingChanges(repo, "moved")).some(({ path }) => changedAt(join(root, path)) >= since)) return true;
  // Commits are dated in whole seconds, so one from the second in which it began is taken for the user's.
  const after = `--max-age=${Math.floor(since / 1000) + 1}`;
  return (await git(repo, ["rev-list", "-1", "--ignore-missing", after, "HEAD"])) !== "";
}
