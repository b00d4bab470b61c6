// What becomes of the notes of a task that is deleted. They share the fate of its work.
import { branchTip, isAncestor } from "../git/refs.ts";
import { consumersIn } from "./graph.ts";
import { isOnBase } from "./merged-versions.ts";
import type { Task } from "./model.ts";
import type { Holding } from "./removal.ts";
import type { TaskGraph } from "./store.ts";

/** Its work stays, is thrown away, or goes on in another task's branch. */
export type Fate = "kept" | "discarded" | { heir: number };

/** Ask while its branches still exist. */
export async function fateOfWork(graph: TaskGraph, task: Task, holdings: readonly Holding[]): Promise<Fate> {
  if (isOnBase(graph.workspace, task)) return "kept";
  const unmerged = holdings.filter(({ commits }) => commits.length > 0);
  if (task.status !== "complete") {
    const wasMergedByHand = task.status !== "failed" && unmerged.length === 0 && (await hasCommits(task, holdings));
    return wasMergedByHand ? "kept" : "discarded";
  }
  if (unmerged.length === 0) return "kept";
  for (const consumer of consumersIn(graph)(task))
    if (await hasTaken(consumer, unmerged)) return { heir: consumer.number };
  return "discarded";
}

async function hasCommits({ branch }: Task, holdings: readonly Holding[]): Promise<boolean> {
  for (const { repo, worktree } of holdings) {
    const tip = repo && branch && (await branchTip(repo, branch));
    if (tip && tip !== worktree.startCommit) return true;
  }
  return false;
}

async function hasTaken({ branch }: Task, unmerged: readonly Holding[]): Promise<boolean> {
  for (const { repo, worktree } of unmerged) {
    const tip = repo && branch && (await branchTip(repo, branch));
    if (tip && worktree.approvedCommit && (await isAncestor(repo, worktree.approvedCommit, tip))) return true;
  }
  return false;
}
