// What a task has to show for itself.

import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { changedPaths, checkoutRoot, git, pendingChanges } from "../../base/git/index.ts";
import { type Member, stateOf, type Workspace } from "../../workspace/index.ts";
import { type Task, TaskGraph, type Tips } from "../graph/index.ts";
import { leftOutOf, locatedWorktrees, mayBeWork, reposOf, rewrittenIn } from "../worktrees/index.ts";
import { foundationOf } from "./changes.ts";

/** Work is a changed file, committed or not, or a child. What a setup wrote, or installed packages, are none. */
export type Evidence = "work" | "notes" | "nothing";

interface Place {
  inPlace: boolean;
  tips: Tips;
  /** When the task was first started. */
  since: string;
}

export async function evidenceOf(workspace: Workspace, task: Task, place: Place): Promise<Evidence> {
  if (new TaskGraph(workspace).children(task).length > 0 || (await hasChangedFile(workspace, task, place)))
    return "work";
  if (leftOutOf(workspace, task).some(mayBeWork)) return "work";
  return stateOf(workspace).get("SELECT 1 FROM notes WHERE task = ?", task.number) ? "notes" : "nothing";
}

async function hasChangedFile(workspace: Workspace, task: Task, { inPlace, tips, since }: Place): Promise<boolean> {
  if (inPlace) {
    for (const repo of reposOf(workspace, task)) if (await hasChangedSince(repo, Date.parse(since))) return true;
    return false;
  }
  for (const located of await locatedWorktrees(workspace, task)) {
    const tip = tips.find(({ repo }) => repo === located.worktree.repo)?.commit;
    if (tip === undefined || tip === located.worktree.startCommit) continue;
    const changed = await changedPaths(located.repo, await foundationOf(located, tip), tip);
    if (!changed.every(rewrittenIn(located.worktree))) return true;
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
