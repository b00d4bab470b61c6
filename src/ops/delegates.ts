// Opens a task that an operation is about to change, with an agent held to what it may manage.

import { personasOf } from "../agents/personas/index.ts";
import {
  type Delegate,
  refuseIfOutside,
  refuseIfOverreaching,
  refuseUnlessBelow,
  type Settings,
} from "../flows/attempts/index.ts";
import { inheritVariables } from "../flows/sessions/index.ts";
import type { Task } from "../tasks/graph/index.ts";
import { openWorkspace, type Workspace } from "../workspace/index.ts";
import type { Context } from "./operation.ts";
import { taskOf } from "./subjects.ts";

export function delegateOf(context: Context): Delegate | undefined {
  const { agent } = context;
  if (!agent?.task) return undefined;
  const { workspace, task, session, isRemote } = agent;
  return {
    workspace,
    task,
    persona: personasOf(context).get(session.persona),
    confinedTo: isRemote ? session.env : undefined,
  };
}

/** `manager` is the calling agent's own task. */
export async function managedTaskOf(
  context: Context,
  input: { id: string; workspace?: string | undefined } & Settings,
): Promise<{ workspace: Workspace; task: Task; manager: Task | undefined }> {
  const { workspace, task } = await taskOf(context, input);
  const delegate = delegateOf(context);
  if (!delegate || !context.agent) return { workspace, task, manager: undefined };
  refuseUnlessBelow(delegate, task);
  refuseIfOutside(delegate, task);
  refuseIfOverreaching(delegate, input);
  const env = await inheritVariables(context.agent.session);
  return { workspace: openWorkspace({ ...workspace.host, env }, workspace.root), task, manager: delegate.task };
}
