// What follows from the hierarchy and the dependencies. Nothing here is stored.
import { groupBy } from "../base/collections.ts";
import { AuwaiError } from "../base/errors.ts";
import type { Task } from "./model.ts";
import type { TaskGraph } from "./store.ts";

/** The task, then its parent, up to the root. Its length is the task's level. */
export function lineage(graph: TaskGraph, task: Task): Task[] {
  return task.parent === null ? [task] : [task, ...lineage(graph, graph.get(task.parent))];
}

/** Its own dependencies and those of its ancestors. */
export function dependenciesOf(graph: TaskGraph, task: Task): Task[] {
  const numbers = new Set(lineage(graph, task).flatMap(({ dependsOn }) => dependsOn));
  return [...numbers].map((number) => graph.get(number));
}

export function blockersOf(graph: TaskGraph, task: Task): Task[] {
  return unfinishedAmong(graph, dependenciesOf(graph, task));
}

/** Those that are not complete. One that is complete but holds rejected work stands for the rejected task. */
export function unfinishedAmong(graph: TaskGraph, tasks: readonly Task[]): Task[] {
  const numbers = new Set(tasks.flatMap((task) => (task.status === "complete" ? task.outdatedBy : task.number)));
  return [...numbers].map((number) => graph.get(number)).filter(({ status }) => status !== "complete");
}

/** Its dependencies, inherited ones too, and its children. */
export function prerequisitesOf(graph: TaskGraph, task: Task): Task[] {
  return [...dependenciesOf(graph, task), ...graph.children(task)];
}

/** Every task that `next` leads to from `start`, however far, the nearest first. */
export function reachableFrom(start: Task, next: (task: Task) => readonly Task[]): Task[] {
  const found = new Map(next(start).map((task) => [task.number, task]));
  for (const task of found.values()) for (const further of next(task)) found.set(further.number, further);
  return [...found.values()];
}

/** For each task, those that have it as a prerequisite. */
export function consumersIn(graph: TaskGraph): (task: Task) => Task[] {
  const links = graph.all().flatMap((task) => prerequisitesOf(graph, task).map(({ number }) => ({ number, task })));
  const byPrerequisite = groupBy(links, ({ number }) => number);
  return ({ number }) => (byPrerequisite.get(number) ?? []).map(({ task }) => task);
}

/** It has never started, and nothing stops it from starting. */
export function isReady(graph: TaskGraph, task: Task): boolean {
  return task.status === "not_started" && blockersOf(graph, task).length === 0;
}

interface Step {
  task: Task;
  moment: "start" | "finish";
  /** How the step before leads here, in words. */
  link: string;
  from?: Step;
}

/**
 * A start waits for each dependency's finish and for whatever its parent's start waits for. A finish waits
 * for the task's own start and for each child's finish. Refuses when `task`'s start then waits for itself.
 */
export function refuseCycle(graph: TaskGraph, task: Task): void {
  const queue: Step[] = [{ task, moment: "start", link: task.id }];
  const seen = new Set<string>();
  for (const from of queue) {
    for (const step of waitsFor(graph, from)) {
      if (step.task.number === task.number && step.moment === "start") {
        const links: string[] = [];
        for (let at: Step | undefined = { ...step, from }; at; at = at.from) if (at.link) links.push(at.link);
        throw new AuwaiError(
          "refused",
          `that would make a cycle: ${links.reverse().join(" -> ")}`,
          "leave this link out, or first break the path: auwai task update ID --remove-dependency OTHER_ID",
        );
      }
      const key = `${step.moment} ${step.task.number}`;
      if (!seen.has(key)) queue.push({ ...step, from });
      seen.add(key);
    }
  }
}

function* waitsFor(graph: TaskGraph, { task, moment }: Step): Generator<Step> {
  if (moment === "finish") {
    yield { task, moment: "start", link: "" };
    for (const child of graph.children(task)) yield { task: child, moment, link: `${child.id} (its child)` };
    return;
  }
  for (const number of task.dependsOn) yield { task: graph.get(number), moment: "finish", link: graph.idOf(number) };
  if (task.parent !== null)
    yield { task: graph.get(task.parent), moment, link: `${graph.idOf(task.parent)} (its parent)` };
}
