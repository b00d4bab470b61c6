// A session is one attempt at a task. It is live from its start until its outcome is recorded.
import { join } from "node:path";
import { AuwaiError } from "../base/errors.ts";
import { asBoolean } from "../base/sqlite.ts";
import { addFeedback } from "../tasks/feedback.ts";
import { applyEvent, type Outcome } from "../tasks/lifecycle.ts";
import type { Task } from "../tasks/model.ts";
import { markUpToDate } from "../tasks/outdated.ts";
import { changeTasks } from "../tasks/store.ts";
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface NewSession {
  /** The task's id, a dot, and the attempt. */
  id: string;
  task: number;
  attempt: number;
  persona: string;
  env: string;
  inPlace: boolean;
  marker: string;
}

export interface Session extends NewSession {
  supervisorPid: number;
  startedAt: string;
  endedAt: string | null;
  outcome: Outcome | null;
  summary: string | null;
}

const SESSION = `'id', id, 'task', task, 'attempt', attempt, 'persona', persona, 'env', env, 'marker', marker,
  'inPlace', ${asBoolean("in_place")}, 'supervisorPid', supervisor_pid, 'startedAt', started_at, 'endedAt', ended_at,
  'outcome', outcome, 'summary', summary`;

export function sessionFolder(workspace: Workspace, id: string): string {
  return join(workspace.folder, "sessions", id);
}

/** Its supervisor holds this for as long as it lives. */
export function sessionLock(workspace: Workspace, id: string): string {
  return join(workspace.folder, "locks", `session-${id}`);
}

export function liveSessions(workspace: Workspace): Session[] {
  return stateOf(workspace).objects(SESSION, "FROM sessions WHERE ended_at IS NULL");
}

/** Oldest first. */
export function sessionsOf(workspace: Workspace, { number }: Task): Session[] {
  return stateOf(workspace).objects(SESSION, "FROM sessions WHERE task = ? ORDER BY attempt", number);
}

export function isLive(workspace: Workspace, id: string): boolean {
  return stateOf(workspace).get("SELECT 1 FROM sessions WHERE id = ? AND ended_at IS NULL", id) !== undefined;
}

/** Sets the task working. Every rule is checked again here, under the write lock. */
export function beginSession(
  workspace: Workspace,
  session: NewSession,
  supervisorPid: number,
  notes: string | undefined,
): void {
  changeTasks(workspace, (graph, db) => {
    applyEvent(workspace, session.task, "start");
    const rival = session.inPlace && liveSessions(workspace).find(({ inPlace }) => inPlace);
    if (rival) {
      const id = graph.idOf(rival.task);
      const message = `${id} is working in the checkout, and without worktrees only one task can`;
      throw new AuwaiError("refused", message, `wait for it, or: auwai task stop ${id}`);
    }
    db.insert("sessions", { ...session, supervisorPid, startedAt: new Date().toISOString() });
    markUpToDate(workspace, graph.get(session.task));
    if (notes) addFeedback(db, session.task, { kind: "start", text: notes });
  });
}

/** Does nothing to a session that has already ended: the first outcome stands. */
export function endSession(workspace: Workspace, { id, task }: NewSession, outcome: Outcome, summary: string): void {
  changeTasks(workspace, (_, db) => {
    if (!isLive(workspace, id)) return;
    db.update(
      "sessions",
      { id },
      { outcome, summary: summary.replaceAll("\0", ""), endedAt: new Date().toISOString() },
    );
    applyEvent(workspace, task, outcome);
  });
}
