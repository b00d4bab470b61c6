// Acting on sessions from outside their supervisors. There is no daemon: any command may notice that one is lost.
import { AuwaiError } from "../base/errors.ts";
import { isLocked } from "../base/lock.ts";
import { sendSignal, waitUntil } from "../base/processes.ts";
import { localEnvironment } from "../environments/local.ts";
import { wayForward } from "../tasks/lifecycle.ts";
import { describeStatus, type Task } from "../tasks/model.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { endSession, liveSessions, type NewSession, sessionLock } from "./store.ts";

const STOP_TIMEOUT_MS = 20_000;

/** Marks each session whose supervisor is gone as interrupted. Its processes end first, so a retry is never a second agent. */
export async function settleSessions(workspace: Workspace): Promise<void> {
  for (const session of liveSessions(workspace)) {
    if (isSupervised(workspace, session)) continue;
    await localEnvironment(workspace.host.env).endStrays(session.marker);
    endSession(workspace, session, "interrupted", "its supervisor was lost");
  }
}

export async function waitForSession(workspace: Workspace, session: NewSession): Promise<void> {
  await waitUntil(() => !isSupervised(workspace, session));
  await settleSessions(workspace);
}

export async function stopTask(workspace: Workspace, task: Task): Promise<void> {
  const session = liveSessions(workspace).find((each) => each.task === task.number);
  if (!session)
    throw new AuwaiError("refused", `cannot stop ${task.id}: it is ${describeStatus(task)}`, wayForward(task));
  // While the lock is held the process id is the supervisor's, and cannot have been reused.
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    if (isSupervised(workspace, session)) sendSignal(session.supervisorPid, signal);
    await waitUntil(() => !isSupervised(workspace, session), STOP_TIMEOUT_MS);
  }
  await settleSessions(workspace);
}

function isSupervised(workspace: Workspace, { id }: NewSession): boolean {
  return isLocked(sessionLock(workspace, id));
}
