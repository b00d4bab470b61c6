// Approving a task: what is approved is what was checked, with the reviewer's edits and every input.
import { randomUUID } from "node:crypto";
import { AuwaiError } from "../base/errors.ts";
import { runCheck } from "../sessions/scripts.ts";
import { withSite } from "../sessions/site.ts";
import { sessionsOf } from "../sessions/store.ts";
import { type Check, checkCommandOf, latestCheck, ranOn, refuseIfFailed, stillApplies } from "../tasks/checks.ts";
import { allInputs } from "../tasks/inputs.ts";
import { refuseIfUnresolved } from "../tasks/leftovers.ts";
import { transition, wayForward, withTask } from "../tasks/lifecycle.ts";
import { describeStatus, type Task } from "../tasks/model.ts";
import { approve } from "../tasks/review.ts";
import type { TaskGraph } from "../tasks/store.ts";
import { type Workplace, withWorkplace, worksInPlace } from "../tasks/workplace.ts";
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { chooseEnvironment } from "./choice.ts";

/** Asked for only when a check is about to run. The signal that it gives ends the check. */
export type Interruption = () => AbortSignal;

export function completeTask(workspace: Workspace, found: Task, force: boolean, stop: Interruption): Promise<void> {
  return withTask(workspace, found, async (task, graph) => {
    transition(graph, task, "complete");
    // Dependents may have built on the approved commits, so only a rejection, here or of an input, reopens them.
    if (task.status === "complete" && task.outdatedBy.length === 0) return;
    if (!hasWork(graph, task)) return approve(workspace, task, []);

    const workplace = await gatherWork(graph, task);
    const command = force ? undefined : checkCommandOf(workspace, task);
    if (command) {
      const last = latestCheck(stateOf(workspace), task.number);
      const isCurrent = last && stillApplies(graph, task, last) && ranOn(last, workplace.tips);
      refuseIfFailed(task, isCurrent ? last : await checkNow(workspace, task, command, workplace, stop()));
    }
    await approve(workspace, task, workplace.tips);
  });
}

/** Runs the check again, on the work as `completeTask` would approve it. */
export function checkTask(workspace: Workspace, found: Task, stop: Interruption): Promise<Check> {
  return withTask(workspace, found, async (task, graph) => {
    const { id, status } = task;
    if (status === "working" || status === "complete" || !hasWork(graph, task)) {
      throw new AuwaiError("refused", `cannot check ${id}: it is ${describeStatus(task)}`, wayForward(task));
    }
    const command = checkCommandOf(workspace, task);
    if (!command) throw new AuwaiError("not_found", `${id} has no check`, `auwai task update ${id} --check COMMAND`);
    return checkNow(workspace, task, command, await gatherWork(graph, task), stop());
  });
}

/** A task that no agent worked on is a plain to-do, unless it is where the branches of its children meet. */
function hasWork(graph: TaskGraph, task: Task): boolean {
  const { workspace } = graph;
  const last = sessionsOf(workspace, task).at(-1);
  if (task.branch !== null) return true;
  if (last) return last.inPlace === worksInPlace(workspace, task);
  const children = graph.children(task).filter(({ status }) => status === "complete");
  const gathered = children.flatMap((child) => [child, ...allInputs(graph, child)]);
  return !worksInPlace(workspace, task) && gathered.some(({ branch }) => branch !== null);
}

async function gatherWork(graph: TaskGraph, task: Task): Promise<Workplace> {
  const workplace = await withWorkplace(graph, task, { resolve: false }, (made) => made);
  refuseIfUnresolved(graph.workspace, task);
  return workplace;
}

async function checkNow(
  workspace: Workspace,
  task: Task,
  command: string,
  workplace: Workplace,
  stop: AbortSignal,
): Promise<Check> {
  const environment = chooseEnvironment(workspace, task, sessionsOf(workspace, task).at(-1)?.env);
  const options = { workspace, task, environment, stop, marker: randomUUID(), record: () => {} };
  try {
    return await withSite(options, (site) => runCheck(site, command, workplace));
  } catch (error) {
    if (!stop.aborted) throw error;
    throw new AuwaiError("failed", `the check of ${task.id} was interrupted`, `auwai task check ${task.id}`);
  }
}
