// A reviewer's two answers.
import type { Workspace } from "../workspace/workspace.ts";
import { mergeInputs } from "./inputs.ts";
import { applyEvent, transition, withTask } from "./lifecycle.ts";
import type { Task } from "./model.ts";
import { addFeedback, changeTasks, setApprovedCommits } from "./store.ts";
import { commitLeftovers } from "./worktrees.ts";

/** Approves the branch as it stands, with the reviewer's own edits and the inputs that it still lacked. */
export function completeTask(workspace: Workspace, found: Task): Promise<void> {
  return withTask(workspace, found, async (task, graph) => {
    transition(graph, task, "complete");
    // Dependents may have built on the approved commits, so only a rejection reopens them.
    if (task.status === "complete") return;
    const message = `Keep edits made in the review of ${task.id}`;
    await commitLeftovers(workspace, task, message);
    await mergeInputs(graph, task);
    const approved = await commitLeftovers(workspace, task, message);
    changeTasks(workspace, (_, db) => {
      applyEvent(workspace, task.number, "complete");
      setApprovedCommits(db, task.number, approved);
    });
  });
}

/** The notes reach every later attempt. */
export function rejectTask(workspace: Workspace, { number }: Task, notes: string | undefined): void {
  changeTasks(workspace, (_, db) => {
    applyEvent(workspace, number, "reject");
    setApprovedCommits(db, number, new Map());
    if (notes) addFeedback(db, number, { kind: "rejection", text: notes });
  });
}
