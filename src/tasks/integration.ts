// Keeps a working parent and its children in step: they start from its work, and it takes in theirs.
import { AuwaiError } from "../base/errors.ts";
import { displayPath, someOf } from "../base/text.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Tips } from "./checks.ts";
import { commitLeftovers } from "./leftovers.ts";
import { withTask } from "./lifecycle.ts";
import type { Task } from "./model.ts";
import { markUpToDate } from "./outdated.ts";
import { TaskGraph } from "./store.ts";
import { withWorkplace } from "./workplace.ts";

const MAX_CONFLICTS = 200;

/** Runs a change to the worktrees, with their lock held. */
export type Around = <T>(change: () => Promise<T>) => Promise<T>;

/** A child starts from its parent's branch, so what the parent's agent has written must be on it. */
export async function shareWork(workspace: Workspace, parent: Task, around: Around): Promise<void> {
  await withTask(workspace, parent, (task) =>
    around(() => commitLeftovers(workspace, task, `Prepare the parts of ${task.id}`)),
  );
}

/**
 * Merges what its completed children had approved. With `resolve` a conflict is left in the worktree, and without it
 * nothing is merged and a warning says why. Undefined when the branch stays as it was.
 */
export async function takeInChildren(
  workspace: Workspace,
  parent: Task,
  { resolve, around = (change) => change() }: { resolve: boolean; around?: Around },
): Promise<Tips | undefined> {
  if (!new TaskGraph(workspace).children(parent).some(({ status }) => status === "complete")) return undefined;
  return withTask(workspace, parent, async (task, graph) => {
    if (task.branch === null) return undefined;
    try {
      const { tips } = await around(() =>
        withWorkplace(graph, task, { resolve, withBase: false }, (workplace) => workplace),
      );
      markUpToDate(workspace, task);
      return tips;
    } catch (error) {
      if (resolve || !(error instanceof AuwaiError)) throw error;
      workspace.host.warn(`the work of its children is not in ${task.id} yet: ${error.message}`);
      return undefined;
    }
  });
}

/** `conflicts` are given as `repo:path`. */
export function conflictInstructions(conflicts: readonly string[]): string {
  return [
    "## Resolve these conflicts first",
    "The work that this task builds on conflicts in the files below. Keep the intent of both sides, and remove every conflict marker. A binary file, or one that a side deleted, has no markers: settle it with `git add` or `git rm`. Do not abort the merge.",
    someOf(conflicts.map(displayPath), MAX_CONFLICTS),
  ].join("\n");
}
