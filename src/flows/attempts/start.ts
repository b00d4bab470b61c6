// One attempt at a task, from the choice of persona to a running supervisor.

import { randomUUID } from "node:crypto";
import { WorkerLost } from "../../agents/environments/index.ts";
import { instructionsOf } from "../../agents/personas/index.ts";
import { countTokens } from "../../base/index.ts";
import {
  addFeedback,
  latestAttempt,
  promptFor,
  refuseIfChanged,
  refuseIfCopy,
  type Task,
  TaskGraph,
  transition,
  withTask,
} from "../../tasks/graph/index.ts";
import {
  conflictsIn,
  planWorktrees,
  refuseConflicts,
  unresolvedIn,
  withTaskCheckout,
  worksInPlace,
} from "../../tasks/worktrees/index.ts";
import { refuseIfArchived, stateOf, type Workspace } from "../../workspace/index.ts";
import { retrieveWork } from "../remote-clones/index.ts";
import { type NewSession, saveTold, toldNow } from "../sessions/index.ts";
import { checkoutInPlace, type LaunchSpec, launchSession } from "../supervisor/index.ts";
import { agentIn, chooseEnvironment, choosePersona, likelyProfile } from "./choice.ts";
import { buildContext } from "./context.ts";

export interface StartRequest {
  persona?: string | undefined;
  env?: string | undefined;
  notes?: string | undefined;
  /** Hand conflicts to the agent, instead of refusing. */
  resolve?: boolean | undefined;
  /** Begin a lost branch again, instead of refusing. */
  anew?: boolean | undefined;
  /** Only if nobody has acted on the task since the caller read it. */
  asFound?: boolean;
  /** The task whose agent asks. */
  startedBy?: Task | undefined;
}

export interface Preview {
  persona: string;
  env: string;
  prompt: string;
  context: string;
  /** Of the prompt and the context together. */
  tokens: number;
}

/** What the agent would be given. It needs no agent, and works on a blocked task too. */
export async function previewAttempt(workspace: Workspace, task: Task, request: StartRequest): Promise<Preview> {
  const persona = choosePersona(workspace, task, request.persona);
  const environment = chooseEnvironment(workspace, task, request.env);
  const graph = new TaskGraph(workspace);
  const conflicts =
    request.resolve && !worksInPlace(workspace, task)
      ? conflictsIn(await planWorktrees(graph, task, { withBase: true, anew: request.anew }))
      : unresolvedIn(workspace, task);
  const context = await buildContext(graph, task, {
    persona,
    profile: likelyProfile(workspace, persona),
    conflicts,
    notes: request.notes,
  });
  const prompt = promptFor(task);
  const tokens = countTokens(prompt) + countTokens(context);
  return { persona: persona.name, env: environment.name, prompt, context, tokens };
}

async function chooseAgent(
  workspace: Workspace,
  task: Task,
  request: StartRequest,
): Promise<Pick<LaunchSpec, "persona" | "environment" | "agent">> {
  const persona = choosePersona(workspace, task, request.persona);
  instructionsOf(persona);
  const environment = chooseEnvironment(workspace, task, request.env);
  checkoutInPlace(workspace, task, environment);
  return { persona, environment, agent: await agentIn(workspace, persona, environment) };
}

/** Refuses as `startAttempt` would once no agent is in the way, for a caller that must first change something. */
export async function refuseIfCannotStart(found: Workspace, task: Task, request: StartRequest): Promise<void> {
  // The start itself gives the warnings.
  const workspace = { ...found, host: { ...found.host, warn: () => {} } };
  const graph = new TaskGraph(workspace);
  refuseIfArchived(workspace);
  refuseIfCopy(workspace);
  transition(graph, { ...task, reason: null }, "start");
  await chooseAgent(workspace, task, request);
  // Without a branch, whether its inputs conflict depends on what its parent has yet to commit.
  if (task.branch === null) return;
  const plan = await planWorktrees(graph, task, { anew: request.anew });
  if (!request.resolve) refuseConflicts(task, plan);
}

/** Returns once the session is recorded and its supervisor runs. A start that fails leaves nothing behind. */
export function startAttempt(workspace: Workspace, found: Task, request: StartRequest): Promise<NewSession> {
  refuseIfArchived(workspace);
  const { notes, anew, resolve = false } = request;
  return withTask(workspace, found, async (task, graph) => {
    if (request.asFound) refuseIfChanged(found, task);
    transition(graph, task, "start");
    const { persona, environment, agent } = await chooseAgent(workspace, task, request);
    await retrieveWork(workspace, task, (env, cause) => env !== environment.name || cause instanceof WorkerLost);
    const attempt = latestAttempt(stateOf(workspace), task.number) + 1;

    return withTaskCheckout(graph, task, { resolve, withBase: resolve, anew }, async (taskCheckout) => {
      const told = toldNow(workspace, task);
      const context = await buildContext(graph, task, {
        persona,
        profile: agent.profile,
        notes,
        conflicts: taskCheckout.conflicts,
      });
      const session: NewSession = {
        id: `${task.id}.${attempt}`,
        task: task.number,
        segment: null,
        startedBy: request.startedBy?.number ?? null,
        attempt,
        persona: persona.name,
        env: environment.name,
        inPlace: taskCheckout.inPlace,
        marker: randomUUID(),
      };
      const spec = { session, persona, agent, environment, taskCheckout, prompt: promptFor(task), context };
      await launchSession(workspace, spec, () => {
        saveTold(workspace, session, told);
        if (notes) addFeedback(stateOf(workspace), task.number, { kind: "start", text: notes });
      });
      return session;
    });
  });
}
