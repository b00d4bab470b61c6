// A session is one attempt at a task, or one reader of a segment. It is live from each start or resume until its
// outcome is recorded.
import { join } from "node:path";
import type { Usage } from "../../agents/runtimes/index.ts";
import { AuwaiError, advise, asBoolean, offer } from "../../base/index.ts";
import { applyEvent, changeTasks, markUpToDate, type Outcome, type Task } from "../../tasks/graph/index.ts";
import { stateOf, type Workspace } from "../../workspace/index.ts";

export interface NewSession {
  /** As in `shop-2.1` or `read-4.reader-1`. */
  id: string;
  /** One of these two is set. */
  task: number | null;
  segment: string | null;
  attempt: number;
  persona: string;
  env: string;
  inPlace: boolean;
  /** The task whose agent started it, and waits to hear how it ends. */
  startedBy: number | null;
  /** New for every supervisor, so that nothing meant for an earlier one can touch its successor. */
  marker: string;
}

export interface Session extends NewSession {
  supervisorPid: number;
  /** In a fleet, the machine that took it. Null while it waits for one, and in other environments. */
  worker: string | null;
  /** The agent's own id for the conversation. */
  conversation: string | null;
  usage: Usage;
  startedAt: string;
  endedAt: string | null;
  outcome: Outcome | null;
  summary: string | null;
  /** A model ended its turn, and its task had no changed file and no child. */
  changedNothing: boolean;
}

export interface Ending {
  outcome: Outcome;
  summary: string;
  changedNothing?: boolean;
}

const SESSION = `'id', id, 'task', task, 'segment', segment, 'attempt', attempt, 'persona', persona, 'env', env,
  'worker', worker, 'inPlace', ${asBoolean("in_place")}, 'startedBy', started_by, 'marker', marker, 'supervisorPid', supervisor_pid,
  'conversation', conversation, 'usage', json_object('tokens', tokens, 'cost', cost), 'startedAt', started_at,
  'endedAt', ended_at, 'outcome', outcome, 'summary', summary, 'changedNothing', ${asBoolean("changed_nothing")}`;

export function sessionFolder(workspace: Workspace, id: string): string {
  return join(workspace.folder, "sessions", id);
}

/** Its supervisor holds this for as long as it lives. */
export function sessionLock(workspace: Workspace, id: string): string {
  return join(workspace.folder, "locks", `session-${id}`);
}

export function selectSessions(workspace: Workspace, where: string, ...values: Array<string | number>): Session[] {
  return stateOf(workspace).objects(SESSION, `FROM sessions WHERE ${where}`, ...values);
}

export function findSession(workspace: Workspace, id: string): Session | undefined {
  return selectSessions(workspace, "id = ?", id)[0];
}

export function liveSessions(workspace: Workspace): Session[] {
  return selectSessions(workspace, "ended_at IS NULL");
}

/** Oldest first. */
export function sessionsOf(workspace: Workspace, { number }: Task): Session[] {
  return selectSessions(workspace, "task = ? ORDER BY attempt", number);
}

/** Oldest first, under any plan. */
export function readersOf(workspace: Workspace, segment: string): Session[] {
  return selectSessions(workspace, "segment = ? ORDER BY attempt", segment);
}

/** Undefined for a task that has never been started. */
export function lastSession(workspace: Workspace, { number }: Task): Session | undefined {
  return selectSessions(workspace, "task = ? ORDER BY attempt DESC LIMIT 1", number)[0];
}

/** What its agent said when it last ended a turn of its own accord. */
export function lastWordsOf(workspace: Workspace, task: Task): string | undefined {
  return (
    sessionsOf(workspace, task).findLast(({ outcome }) => outcome === "review" || outcome === "question")?.summary ??
    undefined
  );
}

export function requireSession(workspace: Workspace, task: Task): Session {
  const session = lastSession(workspace, task);
  if (session) return session;
  throw new AuwaiError("no_attempt", `${task.id} has never been started`, offer("task.start", { id: task.id }));
}

/** Whether this very supervisor's run has yet to end. */
export function isLive(workspace: Workspace, { id, marker }: NewSession): boolean {
  const sql = "SELECT 1 FROM sessions WHERE id = ? AND marker = ? AND ended_at IS NULL";
  return stateOf(workspace).get(sql, id, marker) !== undefined;
}

/** Records a new session, or opens an ended one again. Every rule is checked again here, under the write lock. */
export function beginSession(workspace: Workspace, session: NewSession, supervisorPid: number): void {
  changeTasks(workspace, (graph, db) => {
    const { id, task, marker, startedBy } = session;
    const isResumed = findSession(workspace, id) !== undefined;
    if (task !== null) applyEvent(workspace, task, isResumed ? "resume" : "start");
    const rival = session.inPlace ? liveSessions(workspace).find(({ inPlace }) => inPlace)?.task : null;
    if (rival) {
      const message = `${graph.idOf(rival)} is working in the checkout, and without worktrees only one task can`;
      throw new AuwaiError(
        "agent_at_work",
        message,
        advise`wait for it, or: ${offer("task.stop", { id: graph.idOf(rival) })}`,
      );
    }
    const open = { endedAt: null, outcome: null, summary: null, request: null, answer: null, reported: false };
    if (isResumed) db.update("sessions", { id }, { ...open, marker, startedBy, supervisorPid });
    else db.insert("sessions", { ...session, ...open, supervisorPid, startedAt: new Date().toISOString() });
    if (task !== null) markUpToDate(workspace, graph.get(task));
  });
}

export function saveProgress(
  workspace: Workspace,
  { id, marker }: NewSession,
  progress: Partial<Usage & Pick<Session, "conversation" | "worker">>,
): void {
  stateOf(workspace).update("sessions", { id, marker }, progress);
}

/** Does nothing to a session that has already ended: the first outcome stands. */
export function endSession(
  workspace: Workspace,
  session: NewSession,
  { outcome, summary, changedNothing = false }: Ending,
): void {
  changeTasks(workspace, (_, db) => {
    if (!isLive(workspace, session)) return;
    const endedAt = new Date().toISOString();
    db.update(
      "sessions",
      { id: session.id },
      { outcome, summary: summary.replaceAll("\0", ""), changedNothing, endedAt },
    );
    if (session.task !== null) applyEvent(workspace, session.task, outcome);
  });
}

/** Ends a session and records the next attempt in its place. The task's status does not change. */
export function replaceSession(workspace: Workspace, session: NewSession, ending: Ending, next: NewSession): void {
  changeTasks(workspace, (_, db) => {
    const now = new Date().toISOString();
    db.update("sessions", { id: session.id }, { ...ending, endedAt: now });
    const { id, task, attempt, persona, env, inPlace, startedBy, marker } = next;
    const row = { id, task, attempt, persona, env, inPlace, startedBy, marker };
    db.insert("sessions", { ...row, reported: false, supervisorPid: process.pid, startedAt: now });
    // It has the same context.
    db.run("UPDATE sessions SET told = (SELECT told FROM sessions WHERE id = ?) WHERE id = ?", session.id, id);
  });
}
