// The files that a task's agent has, which the refs in its brief are about.
import type { ReadersCheckout } from "../notes/worktree-refs.ts";
import { lineage } from "../tasks/graph.ts";
import { allInputs } from "../tasks/inputs.ts";
import type { Task } from "../tasks/model.ts";
import type { TaskGraph } from "../tasks/store.ts";
import { worktreesOf } from "../tasks/worktree-store.ts";
import { checkoutsOfTask } from "../workspace/task-checkouts.ts";

/** Its worktrees. Until it has any, what they will be made from: its inputs' changes, and its ancestors' branches. */
export function checkoutsFor(graph: TaskGraph, task: Task): ReadersCheckout[] {
  const { workspace } = graph;
  const own = checkoutsOfTask(workspace, task.number);
  if (own.length > 0) return own;
  const changes = allInputs(graph, task)
    .filter(({ mergedAt }) => mergedAt === null)
    .flatMap((input) => {
      const worktrees = worktreesOf(workspace, input);
      return checkoutsOfTask(workspace, input.number).map((checkout) => ({
        ...checkout,
        only: new Set(worktrees.find(({ repo }) => repo === checkout.repo)?.approvedFiles),
      }));
    });
  return [...changes, ...lineage(graph, task).flatMap(({ number }) => checkoutsOfTask(workspace, number))];
}
