// One attempt at a task, from the choice of persona to a running supervisor.
import { randomUUID } from "node:crypto";
import { countTokens } from "../base/tokens.ts";
import {
  DEFAULT_ENVIRONMENT,
  type EnvironmentDefinition,
  environmentsOf,
  openEnvironment,
} from "../environments/catalog.ts";
import { findAgent } from "../personas/agent.ts";
import { DEFAULT_PERSONA, type Persona, personasOf } from "../personas/catalog.ts";
import { launchSession } from "../sessions/launch.ts";
import { type NewSession, sessionsOf } from "../sessions/store.ts";
import { transition, withTask } from "../tasks/lifecycle.ts";
import type { Task } from "../tasks/model.ts";
import { TaskGraph } from "../tasks/store.ts";
import { withWorkplace } from "../tasks/workplace.ts";
import { refuseIfArchived, type Workspace } from "../workspace/workspace.ts";
import { buildContext } from "./context.ts";

export interface StartRequest {
  persona?: string | undefined;
  env?: string | undefined;
  notes?: string | undefined;
}

export interface Preview {
  persona: string;
  env: string;
  prompt: string;
  context: string;
  /** Of the prompt and the context together. */
  tokens: number;
}

/** The request wins, then the task, then the workspace, then the default. */
function choose(
  { host, manifest }: Workspace,
  task: Task,
  request: StartRequest,
): { persona: Persona; environment: EnvironmentDefinition } {
  return {
    persona: personasOf(host).get(request.persona ?? task.persona ?? manifest.defaults.persona ?? DEFAULT_PERSONA),
    environment: environmentsOf(host).get(request.env ?? task.env ?? manifest.defaults.env ?? DEFAULT_ENVIRONMENT),
  };
}

/** What the agent would be given. It needs no agent, and works on a blocked task too. */
export async function previewAttempt(workspace: Workspace, task: Task, request: StartRequest): Promise<Preview> {
  const { persona, environment } = choose(workspace, task, request);
  const context = await buildContext(new TaskGraph(workspace), task, persona, request.notes);
  const tokens = countTokens(task.title) + countTokens(context);
  return { persona: persona.name, env: environment.name, prompt: task.title, context, tokens };
}

/** Returns once the session is recorded and its supervisor runs. A start that fails leaves nothing behind. */
export function startAttempt(workspace: Workspace, found: Task, request: StartRequest): Promise<NewSession> {
  refuseIfArchived(workspace);
  return withTask(workspace, found, async (task, graph) => {
    transition(graph, task, "start");
    const { persona, environment } = choose(workspace, task, request);
    const agent = await findAgent(persona, openEnvironment(workspace.host, environment));
    const context = await buildContext(graph, task, persona, request.notes);
    const attempt = sessionsOf(workspace, task).length + 1;

    return withWorkplace(graph, task, async (workplace) => {
      const session: NewSession = {
        id: `${task.id}.${attempt}`,
        task: task.number,
        attempt,
        persona: persona.name,
        env: environment.name,
        inPlace: workplace.inPlace,
        marker: randomUUID(),
      };
      await launchSession(
        workspace,
        { session, agent, environment, workplace, prompt: task.title, context },
        request.notes,
      );
      return session;
    });
  });
}
