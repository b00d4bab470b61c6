// Messages for a task's agent. They wait in the database until it is ready for another turn, so a message outlives
// the session that it was sent to.
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";

export function postMessage(workspace: Workspace, task: number, text: string): void {
  stateOf(workspace).insert("messages", { task, text });
}

export function hasMessages(workspace: Workspace, task: number): boolean {
  return stateOf(workspace).get("SELECT 1 FROM messages WHERE task = ?", task) !== undefined;
}

/** All that wait, as one prompt. */
export function takeMessages(workspace: Workspace, task: number): string | undefined {
  if (!hasMessages(workspace, task)) return undefined;
  const db = stateOf(workspace);
  return db.transaction(() => {
    const texts = db.column<string>("SELECT text FROM messages WHERE task = ? ORDER BY id", task);
    db.run("DELETE FROM messages WHERE task = ?", task);
    return texts.join("\n\n");
  });
}
