// Approving a task: what is approved is what was checked, with the reviewer's edits and every input.

import { randomUUID } from "node:crypto";
import { AuwaiError } from "../base/errors.ts";
import { refuseIfStrandedAfar, retrieveWork } from "../outposts/retrieval.ts";
import { runCheck } from "../sessions/scripts.ts";
import { withSite } from "../sessions/site.ts";
import { lastSession } from "../sessions/store.ts";
import { type Check, checkCommandOf, latestCheck, ranOn, refuseIfFailed, stillApplies } from "../tasks/checks.ts";
import { reachableFrom } from "../tasks/graph.ts";
import { type DueInWorktree, hooksDueOnWork } from "../tasks/hook-runs.ts";
import { refuseIfLeftOut } from "../tasks/left-out.ts";
import { refuseIfUnresolved } from "../tasks/leftovers.ts";
import { refuseIfChanged, transition, wayForward, withTask } from "../tasks/lifecycle.ts";
import { describeStatus, hasAgent, type Task } from "../tasks/model.ts";
import { approve, warnOfLaterEdits } from "../tasks/review.ts";
import { TaskGraph } from "../tasks/store.ts";
import { refuseIfStranded } from "../tasks/stranded.ts";
import { type Workplace, withWorkplace, worksInPlace } from "../tasks/workplace.ts";
import { planWorktrees, refuseConflicts } from "../tasks/worktrees.ts";
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { chooseEnvironment } from "./choice.ts";
import type { StartRequest } from "./start.ts";

/** Asked for only when a check is about to run. The signal that it gives ends the check. */
export type Interruption = () => AbortSignal;

export interface CompletionRequest extends Pick<StartRequest, "asFound"> {
  /** Whatever the check says; it is not run either. */
  force?: boolean | undefined;
  /** No person has looked at the work: the runner or an agent asks. */
  unattended?: boolean;
}

export function completeTask(
  workspace: Workspace,
  found: Task,
  { force, asFound, unattended }: CompletionRequest,
  stop: Interruption,
): Promise<void> {
  return withTask(workspace, found, async (task, graph) => {
    if (asFound) refuseIfChanged(found, task);
    transition(graph, task, "complete");
    // Dependents may have built on the approved commits, so only a rejection, here or of an input, reopens them.
    if (task.status === "complete" && task.outdatedBy.length === 0) return warnOfLaterEdits(workspace, task);

    await retrieveWork(workspace, task, () => force === true);
    if (!force) refuseIfStrandedAfar(workspace, task);
    const workplace = hasWork(graph, task) ? await gatherWork(graph, task) : undefined;
    if (workplace && !force) await refuseIfStranded(workspace, task);
    if (unattended && !force) refuseIfLeftOut(workspace, task);
    const command = checkCommandOf(workspace, task);
    const hooks = workplace && !force ? await hooksDueOnWork(workspace, task, workplace.tips) : [];
    if ((command || hooks.length > 0) && !force) {
      let check = latestCheck(stateOf(workspace), task.number);
      const isCurrent = workplace && check && stillApplies(graph, task, check) && ranOn(check, workplace.tips);
      // Hooks that are due though the check passed have changed since.
      if (workplace && (!isCurrent || (check?.passed && hooks.length > 0))) {
        check = await checkNow(workspace, task, command, hooks, workplace, stop());
      }
      if (check) refuseIfFailed(task, check);
    }
    await approve(workspace, task, workplace?.tips ?? []);
  });
}

/** What would refuse a completion and can be told while its agent still waits. */
export async function refuseIfCannotComplete(workspace: Workspace, task: Task, force = false): Promise<void> {
  if (!force && checkCommandOf(workspace, task)) chooseEnvironment(workspace, task, lastSession(workspace, task)?.env);
  if (worksInPlace(workspace, task)) return;
  refuseConflicts(task, await planWorktrees(new TaskGraph(workspace), task, {}));
}

/** Runs the check again, on the work as `completeTask` would approve it. */
export function checkTask(workspace: Workspace, found: Task, stop: Interruption): Promise<Check> {
  return withTask(workspace, found, async (task, graph) => {
    const { id, status } = task;
    if (hasAgent(task) || status === "complete" || !hasWork(graph, task)) {
      throw new AuwaiError("refused", `cannot check ${id}: it is ${describeStatus(task)}`, wayForward(task));
    }
    const command = checkCommandOf(workspace, task);
    await retrieveWork(workspace, task, () => false);
    const workplace = await gatherWork(graph, task);
    const hooks = await hooksDueOnWork(workspace, task, workplace.tips, true);
    if (command || hooks.length > 0) return checkNow(workspace, task, command, hooks, workplace, stop());
    throw new AuwaiError("not_found", `${id} has no check`, `auwai task update ${id} --check COMMAND`);
  });
}

/** A task that no agent worked on is a plain to-do, unless it is where the work of its children meets. */
function hasWork(graph: TaskGraph, task: Task): boolean {
  const inPlace = worksInPlace(graph.workspace, task);
  const wasWorkedOn = (each: Task): boolean => lastSession(graph.workspace, each)?.inPlace === inPlace;
  if (task.branch !== null || wasWorkedOn(task)) return true;
  return reachableFrom(task, (each) => graph.children(each)).some(wasWorkedOn);
}

async function gatherWork(graph: TaskGraph, task: Task): Promise<Workplace> {
  const workplace = await withWorkplace(graph, task, { resolve: false }, (made) => made);
  refuseIfUnresolved(graph.workspace, task);
  return workplace;
}

async function checkNow(
  workspace: Workspace,
  task: Task,
  command: string | undefined,
  hooks: readonly DueInWorktree[],
  workplace: Workplace,
  stop: AbortSignal,
): Promise<Check> {
  const environment = chooseEnvironment(workspace, task, lastSession(workspace, task)?.env);
  const options = { workspace, task, orders: undefined, environment, stop, marker: randomUUID(), record: () => {} };
  try {
    return await withSite(options, (site) => runCheck({ ...site, task }, command, hooks, workplace));
  } catch (error) {
    if (!stop.aborted) throw error;
    throw new AuwaiError("failed", `the check of ${task.id} was interrupted`, `auwai task check ${task.id}`);
  }
}
