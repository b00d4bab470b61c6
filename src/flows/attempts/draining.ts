// Getting every workspace's agents and work out of an environment.

import { removeContainer, stopContainer } from "../../agents/environments/docker/index.ts";
import type { EnvironmentDefinition } from "../../agents/environments/index.ts";
import { type Advice, AuwaiError, advise, type Host, offer, offerAgain, someOf } from "../../base/index.ts";
import { TaskGraph, withTask } from "../../tasks/graph/index.ts";
import { allWorkspaces, type Workspace } from "../../workspace/index.ts";
import { clearRemoteClones, fetchForViewing, remoteClonesIn } from "../remote-clones/index.ts";
import { endSupervisor, liveSessions, type Session, settleSessions } from "../sessions/index.ts";

export async function sessionsIn(host: Host, env: string): Promise<Array<{ workspace: Workspace; session: Session }>> {
  const found: Array<{ workspace: Workspace; session: Session }> = [];
  for (const workspace of allWorkspaces(host)) {
    await settleSessions(workspace);
    for (const session of liveSessions(workspace)) if (session.env === env) found.push({ workspace, session });
  }
  return found;
}

/** As much of its work as can be had now. What cannot be reached is a warning. */
async function fetchAllFrom(host: Host, env: string): Promise<void> {
  for (const workspace of allWorkspaces(host)) {
    for (const { task } of remoteClonesIn(workspace, env))
      await withTask(workspace, new TaskGraph(workspace).get(task), (current) =>
        fetchForViewing(workspace, current, env),
      );
  }
}

/** Stops its agents, fetches their work, and stops its container. Gives the sessions that it ended. */
export async function stopEnvironment(host: Host, definition: EnvironmentDefinition): Promise<string[]> {
  const running = await sessionsIn(host, definition.name);
  await Promise.all(running.map(({ workspace, session }) => endSupervisor(workspace, session)));
  await fetchAllFrom(host, definition.name);
  if (definition.kind === "docker") await stopContainer(host, definition);
  return running.map(({ session }) => session.id);
}

/** Fetches all that it holds, then removes the clones and the container. With `force`, what cannot be fetched stays. */
export async function drainEnvironment(host: Host, definition: EnvironmentDefinition, force: boolean): Promise<void> {
  const { name, kind } = definition;
  if (kind === "local") return;
  await refuseIfAtWork(host, name);

  const { workspaces, kept } = workspacesToExamine(host);
  for (const workspace of workspaces) {
    for (const record of remoteClonesIn(workspace, name)) {
      const task = new TaskGraph(workspace).get(record.task);
      const problems = await withTask(workspace, task, (current) =>
        clearRemoteClones(workspace, current, force, [record]),
      );
      kept.push(...problems.map((problem) => `${task.id}: ${problem}`));
    }
  }
  if (kept.length > 0 && !force)
    throw mayHoldWork(name, kept, advise`get that out first, or pass ${offerAgain({ force: true })} to leave it there`);
  if (kind !== "docker") return;
  if (kept.length > 0) return host.warn(`the container of ${name} is kept, for the work that it may hold`);
  await removeContainer(host, definition).catch((error) => {
    if (!(error instanceof AuwaiError)) throw error;
    host.warn(`${error.message}; if it has a container, that stays`);
  });
}

export async function refuseIfAtWork(host: Host, env: string): Promise<void> {
  const running = (await sessionsIn(host, env)).map(({ session }) => session.id);
  if (running.length > 0)
    throw new AuwaiError(
      "agent_at_work",
      `agents are at work in ${env}: ${someOf(running)}`,
      offer("env.stop", { name: env }),
    );
}

/** One that cannot be opened may have work in any environment, so `kept` begins with those. */
export function workspacesToExamine(host: Host): { workspaces: Workspace[]; kept: string[] } {
  const kept: string[] = [];
  const workspaces = allWorkspaces(host, ({ message }) => kept.push(`a workspace could not be examined (${message})`));
  return { workspaces, kept };
}

export function mayHoldWork(env: string, problems: readonly string[], hint: Advice): AuwaiError {
  return new AuwaiError("holds_work", `${env} may hold work that is nowhere else:\n${problems.join("\n")}`, hint);
}
