// Which tasks cannot move until a person acts.
import { consumersIn } from "./graph.ts";
import type { Task } from "./model.ts";
import type { TaskGraph } from "./store.ts";

/** The most pressing first: an agent that asks for permission sits idle until it is answered. */
export const NEEDS = ["permission", "review", "failure", "restart", "merge"] as const;
export type Need = (typeof NEEDS)[number];

export function tasksInNeed(graph: TaskGraph): Array<{ task: Task; need: Need }> {
  const consumersOf = consumersIn(graph);
  const needOf = (task: Task): Need | undefined => {
    const { status, reason, branch, mergedAt, outdatedBy } = task;
    if (status === "failed") return "failure";
    if (status === "paused") return NEEDS.find((need) => need === reason) ?? "restart";
    if (status !== "complete") return undefined;
    if (outdatedBy.length > 0) return "review";
    // Work that another task builds on lands with that task.
    return branch !== null && mergedAt === null && consumersOf(task).length === 0 ? "merge" : undefined;
  };
  return graph.all().flatMap((task) => {
    const need = needOf(task);
    return need ? { task, need } : [];
  });
}
