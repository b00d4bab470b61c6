// What a task's agent has yet to hear. It stays in the database until the agent shows that it has it, so neither a
// stop nor an agent that fails to start loses any of it.
import { stateOf, type Workspace } from "../../workspace/index.ts";
import type { NewSession } from "./store.ts";
import { changesSinceTold } from "./told.ts";

/** It outlives the attempt that it was sent to. */
export function postMessage(workspace: Workspace, task: number, text: string): void {
  stateOf(workspace).insert("messages", { task, text });
}

/** A word of Auwai's to one attempt. A later one has all that it needs in its context. */
export function postNotice(workspace: Workspace, { task, attempt }: NewSession, text: string): void {
  stateOf(workspace).insert("messages", { task, attempt, text });
}

/** For an agent with a history, which may have kept its first context. */
export function postChanges(workspace: Workspace, session: NewSession): void {
  stateOf(workspace).transaction(() => {
    for (const text of changesSinceTold(workspace, session)) postNotice(workspace, session, text);
  });
}

/** What people and orchestrators have sent that no agent has shown to have, oldest first. */
export function unheardMessages(workspace: Workspace, task: number): string[] {
  return stateOf(workspace).column("SELECT text FROM messages WHERE task = ? AND attempt IS NULL ORDER BY id", task);
}

const WAITING = "task = ? AND (attempt IS NULL OR attempt = ?)";

export function hasMessages(workspace: Workspace, { task, attempt }: NewSession): boolean {
  return stateOf(workspace).get(`SELECT 1 FROM messages WHERE ${WAITING}`, task, attempt) !== undefined;
}

/** All that wait, as one prompt, with the notices first. They wait on until `confirmMessages`. */
export function takeMessages(workspace: Workspace, { task, attempt, marker }: NewSession): string {
  const db = stateOf(workspace);
  return db.transaction(() => {
    db.run(`UPDATE messages SET taken_by = ? WHERE ${WAITING}`, marker, task, attempt);
    const sql = "SELECT text FROM messages WHERE taken_by = ? ORDER BY attempt IS NULL, id";
    return db.column<string>(sql, marker).join("\n\n");
  });
}

export function confirmMessages(workspace: Workspace, session: NewSession): void {
  if (hasMessages(workspace, session))
    stateOf(workspace).run("DELETE FROM messages WHERE taken_by = ?", session.marker);
}
