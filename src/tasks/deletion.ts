import { AuwaiError } from "../base/errors.ts";
import { someOf } from "../base/text.ts";
import { type Discarding, discardNotesOf } from "../notes/closing.ts";
import { handNotesOver } from "../notes/store.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { withTask } from "./lifecycle.ts";
import { describeStatus, describeTask, hasAgent, type Task } from "./model.ts";
import { fateOfWork } from "./note-fate.ts";
import { forgetFormerInputs } from "./outdated.ts";
import { describeHoldings, describeStrays, type Gather, holdingsOf, type Rescue, removeWorktrees } from "./removal.ts";
import { gitRepos } from "./repos.ts";
import { changeTasks, removeTask, type TaskGraph } from "./store.ts";

export interface Deletion {
  rescued: Rescue[];
  notes: Discarding;
}

/** Work is never destroyed: it refuses the deletion or, with `force`, is rescued first. */
export function deleteTask(workspace: Workspace, found: Task, force: boolean, gather: Gather): Promise<Deletion> {
  return withTask(workspace, found, async (task, graph) => {
    refuseIfNeeded(graph, task, force);
    const afar = await gather(task);
    const holdings = task.branch === null ? [] : await holdingsOf(workspace, task, await gitRepos(workspace));
    const holds = [...afar, ...describeHoldings(holdings), ...describeStrays(workspace, task)];
    if (holds.length > 0 && !force) {
      const hint = `merge or discard it, or delete the task and keep a rescue copy: auwai task delete ${task.id} --force`;
      throw new AuwaiError("refused", `${task.id} holds work that is nowhere else: ${holds.join("; ")}`, hint);
    }
    const fate = await fateOfWork(graph, task, holdings);
    const rescued = await removeWorktrees(workspace, task, holdings);
    return changeTasks(workspace, (current, db) => {
      refuseIfNeeded(current, current.get(task.number), force);
      if (typeof fate === "object") handNotesOver(db, task.number, fate.heir);
      const notes = fate === "discarded" ? discardNotesOf(db, task) : { discarded: [], reopened: [] };
      removeTask(db, task.number);
      forgetFormerInputs(workspace);
      return { rescued, notes };
    });
  });
}

function refuseIfNeeded(graph: TaskGraph, task: Task, force: boolean): void {
  if (hasAgent(task))
    throw new AuwaiError("refused", `${task.id} is ${describeStatus(task)}`, `auwai task stop ${task.id}`);
  const children = graph.children(task);
  if (children.length > 0) {
    throw new AuwaiError(
      "refused",
      `${task.id} has children: ${someOf(children.map(describeTask))}`,
      "delete them first",
    );
  }
  const dependents = force ? [] : graph.dependents(task);
  if (dependents.length > 0) {
    const hint = `to unlink them, with whatever they have taken from it: auwai task delete ${task.id} --force`;
    throw new AuwaiError("refused", `${task.id} is a dependency of ${someOf(dependents.map(describeTask))}`, hint);
  }
}
