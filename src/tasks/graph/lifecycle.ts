// Every change of a task's status goes through this table.
import { join } from "node:path";
import { AuwaiError, someOf, withLock } from "../../base/index.ts";
import type { Workspace } from "../../workspace/index.ts";
import { blockersOf, unfinishedAmong } from "./graph.ts";
import { describeStatus, describeTask, hasAgent, type PauseReason, type Status, type Task } from "./model.ts";
import { refuseIfCopy } from "./original.ts";
import { changeTasks, saveTask, TaskGraph } from "./store.ts";

/** How a session can end. */
export type Outcome = PauseReason | "failed";
export type TaskEvent = "start" | "resume" | "answer" | "complete" | "reject" | Outcome;

interface Transition {
  from: readonly Status[];
  to: Status;
  reason?: PauseReason;
}

/** A session that waits for permission is paused, and may end like any other. */
const IN_SESSION: Status[] = ["working", "paused"];

const TRANSITIONS: Record<TaskEvent, Transition> = {
  start: { from: ["not_started", "paused", "failed"], to: "working" },
  resume: { from: ["paused", "failed"], to: "working" },
  answer: { from: ["paused"], to: "working" },
  review: { from: IN_SESSION, to: "paused", reason: "review" },
  question: { from: IN_SESSION, to: "paused", reason: "question" },
  limit: { from: IN_SESSION, to: "paused", reason: "limit" },
  permission: { from: IN_SESSION, to: "paused", reason: "permission" },
  stopped: { from: IN_SESSION, to: "paused", reason: "stopped" },
  budget: { from: IN_SESSION, to: "paused", reason: "budget" },
  stalled: { from: IN_SESSION, to: "paused", reason: "stalled" },
  signing: { from: IN_SESSION, to: "paused", reason: "signing" },
  interrupted: { from: IN_SESSION, to: "paused", reason: "interrupted" },
  failed: { from: IN_SESSION, to: "failed" },
  complete: { from: ["not_started", "paused", "failed", "complete"], to: "complete" },
  reject: { from: ["paused", "complete", "failed"], to: "failed" },
};

/** The state that `event` leads to. Throws when a rule forbids it, and changes nothing. */
export function transition(graph: TaskGraph, task: Task, event: TaskEvent): Pick<Task, "status" | "reason"> {
  const { from, to, reason = null } = TRANSITIONS[event];
  const isInTheWay = hasAgent(task) && (event === "start" || event === "complete" || event === "reject");
  if (isInTheWay || !from.includes(task.status)) {
    throw new AuwaiError("refused", `cannot ${event} ${task.id}: it is ${describeStatus(task)}`, wayForward(task));
  }
  if (event === "start" || event === "resume" || event === "complete")
    refuseIfAny(blockersOf(graph, task), `${task.id} is blocked by`);
  if (event === "complete") {
    const unfinished = unfinishedAmong(graph, graph.children(task));
    refuseIfAny(unfinished, `${task.id} cannot be completed before its children:`);
  }
  return { status: to, reason };
}

export function applyEvent(workspace: Workspace, number: number, event: TaskEvent): void {
  changeTasks(workspace, (graph, db) => {
    const next = transition(graph, graph.get(number), event);
    // New work is not merged. What was is among the task's merged versions.
    saveTask(db, number, { ...next, ...(next.status === "working" && { mergedAt: null }) });
  });
}

function refuseIfAny(obstacles: readonly Task[], opening: string): void {
  const [first] = obstacles;
  if (first) throw new AuwaiError("refused", `${opening} ${someOf(obstacles.map(describeTask))}`, wayForward(first));
}

/** What moves a task on from where it stands. */
export function wayForward({ id, status, reason }: Pick<Task, "id" | "status" | "reason">): string {
  if (status === "working") return `wait for it, or: auwai task stop ${id}`;
  if (status === "complete") return `to reopen it: auwai task reject ${id} --notes WHY`;
  if (status === "not_started") return `auwai task start ${id}`;
  if (reason === "review") return `auwai task diff ${id}, then auwai task complete ${id}`;
  if (reason === "question") return `auwai task send ${id} ANSWER`;
  if (reason === "signing") return `unlock your signing key, then auwai task diff ${id} and auwai task complete ${id}`;
  if (reason === "limit") return `once the limit has ended: auwai task resume ${id}`;
  if (reason === "permission") return `auwai task allow ${id}, or auwai task deny ${id}`;
  return `auwai task logs ${id}, then auwai task ${status === "paused" ? "resume" : "start"} ${id}`;
}

/** For a decision that was taken before the task's lock: someone may have acted on the task in between. */
export function refuseIfChanged(found: Task, current: Task): void {
  if (found.updatedAt === current.updatedAt && found.status === current.status) return;
  throw new AuwaiError("refused", `${current.id} has just changed`, `auwai task show ${current.id}`);
}

/** For changes that involve git as well as the database. `work` gets the task as it stands once the lock is held. */
export function withTask<T>(
  workspace: Workspace,
  { number }: Task,
  work: (task: Task, graph: TaskGraph) => Promise<T>,
): Promise<T> {
  return withLock(join(workspace.folder, "locks", `task-${number}`), () => {
    refuseIfCopy(workspace);
    const graph = new TaskGraph(workspace);
    return work(graph.get(number), graph);
  });
}
