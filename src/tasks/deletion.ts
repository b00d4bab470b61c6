import { AuwaiError } from "../base/errors.ts";
import { isFolder } from "../base/files.ts";
import { displayPath, someOf } from "../base/text.ts";
import { branchTip, isAncestor, resolveCommit } from "../git/refs.ts";
import { removeWorktree, unsavedPaths } from "../git/worktrees.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { wayForward, withTask } from "./lifecycle.ts";
import { describeTask, type Task } from "./model.ts";
import { workRepo } from "./repos.ts";
import { changeTasks, removeTask, type TaskGraph } from "./store.ts";
import { baseTip, type Worktree, worktreesOf } from "./worktrees.ts";

export interface KeptWork {
  repo: string;
  path: string;
  branch: string | null;
  holds: string[];
}

/** Work is never destroyed: with `force` the task goes, and a worktree that holds any stays where it is. */
export function deleteTask(workspace: Workspace, found: Task, force: boolean): Promise<KeptWork[]> {
  return withTask(workspace, found, async (task, graph) => {
    refuseIfNeeded(graph, task, force);
    const worktrees = worktreesOf(workspace, task);
    const kept: KeptWork[] = [];
    for (const worktree of worktrees) {
      const holds = await workIn(workspace, task, worktree);
      if (holds.length > 0) kept.push({ repo: worktree.repo, path: worktree.path, branch: task.branch, holds });
    }
    if (kept.length > 0 && !force) {
      const work = kept.map(({ repo, holds }) => `${repo} has ${someOf(holds, 20)}`).join("; ");
      const hint = `merge or discard it, or delete the task and keep its worktree: auwai task delete ${task.id} --force`;
      throw new AuwaiError("refused", `${task.id} holds work that is nowhere else: ${work}`, hint);
    }

    changeTasks(workspace, (current, db) => {
      refuseIfNeeded(current, current.get(task.number), force);
      removeTask(db, task.number);
    });
    for (const { repo, path } of worktrees) {
      if (task.branch && !kept.some((work) => work.repo === repo))
        await removeWorktree(workRepo(workspace, repo), path, task.branch);
    }
    return kept;
  });
}

function refuseIfNeeded(graph: TaskGraph, task: Task, force: boolean): void {
  if (task.status === "working") throw new AuwaiError("refused", `${task.id} is working`, wayForward(task));
  const children = graph.children(task);
  if (children.length > 0) {
    throw new AuwaiError(
      "refused",
      `${task.id} has children: ${someOf(children.map(describeTask))}`,
      "delete them first",
    );
  }
  const dependents = force ? [] : graph.dependents(task);
  if (dependents.length > 0) {
    const hint = `to let them go on without it: auwai task delete ${task.id} --force`;
    throw new AuwaiError("refused", `${task.id} is a dependency of ${someOf(dependents.map(describeTask))}`, hint);
  }
}

async function workIn(workspace: Workspace, task: Task, worktree: Worktree): Promise<string[]> {
  if (!workspace.repos.some(({ name, path }) => name === worktree.repo && isFolder(path))) {
    return ["a worktree whose repository is gone"];
  }
  const repo = workRepo(workspace, worktree.repo);
  const exists = isFolder(worktree.path);
  const holds = exists ? (await unsavedPaths(worktree)).map(displayPath) : [];
  const base = await baseTip(repo);
  const tips = [task.branch && (await branchTip(repo, task.branch)), exists && (await resolveCommit(worktree, "HEAD"))];
  for (const tip of tips) {
    if (tip && !(base && (await isAncestor(repo, tip, base))))
      return [`commits not on ${repo.base ?? "its base"}`, ...holds];
  }
  return holds;
}
