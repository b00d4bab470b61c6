// A task is outdated from the rejection of work that it built on, until it has taken in the new version.

import { AuwaiError, advise, offer, someOf } from "../../base/index.ts";
import type { Workspace } from "../../workspace/index.ts";
import { consumersIn, prerequisitesOf, reachableFrom } from "./graph.ts";
import { isMerged, type Task } from "./model.ts";
import { changeTasks, markOutdated, type TaskGraph, unmarkOutdated } from "./store.ts";

/** Work reaches a task only through complete ones, so the search stops at any other. */
export function outdateConsumers(workspace: Workspace, rejected: Task): void {
  changeTasks(workspace, (graph, db) => {
    const consumersOf = consumersIn(graph);
    const passesOn = (task: Task): boolean => task.number === rejected.number || task.status === "complete";
    for (const task of reachableFrom(rejected, (each) => (passesOn(each) ? consumersOf(each) : []))) {
      if (task.status !== "not_started" && !isMerged(task)) markOutdated(db, task.number, rejected.number);
    }
  });
}

/** For a task that has just merged its inputs. */
export function markUpToDate(workspace: Workspace, { number }: Task): void {
  changeTasks(workspace, (graph, db) => {
    for (const input of graph.get(number).outdatedBy) {
      if (graph.get(input).status === "complete") unmarkOutdated(db, number, input);
    }
  });
}

/** After a link was removed: a task need not wait for the new version of what is no longer its input. */
export function forgetFormerInputs(workspace: Workspace): void {
  changeTasks(workspace, (graph, db) => {
    for (const task of graph.all().filter(({ outdatedBy }) => outdatedBy.length > 0)) {
      const linked = reachableFrom(task, (each) => prerequisitesOf(graph, each)).map(({ number }) => number);
      for (const input of task.outdatedBy) if (!linked.includes(input)) unmarkOutdated(db, task.number, input);
    }
  });
}

/** Why an outdated task can go no further. */
export function outdatedError(graph: TaskGraph, { id, outdatedBy }: Task, opening = ""): AuwaiError {
  return new AuwaiError(
    "outdated",
    `${opening}it holds rejected work of ${someOf(outdatedBy.map((number) => graph.idOf(number)))}`,
    advise`take in the new version, once it is approved: ${offer("task.complete", { id })}`,
  );
}

export function refuseIfOutdated(graph: TaskGraph, task: Task, verb: string): void {
  if (task.outdatedBy.length > 0) throw outdatedError(graph, task, `cannot ${verb} ${task.id}: `);
}
