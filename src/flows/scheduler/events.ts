// What a run reports as it goes. Events come from comparing states, so they cover what people do meanwhile too.

import { AuwaiError, type ErrorFields } from "../../base/index.ts";
import {
  describeBlame,
  latestCheck,
  outdatedError,
  remedyForInputs,
  type Task,
  type TaskGraph,
  type Verdict,
  verdictOf,
} from "../../tasks/graph/index.ts";
import { stateOf } from "../../workspace/index.ts";
import { lastSession } from "../sessions/index.ts";

export interface TaskState extends Pick<Task, "id" | "title" | "status" | "reason" | "retryAt"> {
  /** When its status, or the task itself, last changed. */
  since: string;
  attempt: number;
  /** In a fleet, the machine that has that attempt. */
  worker: string | null;
  verdict: Verdict | null;
  /** Why it failed, what it asks, or why the runner could not go on with it. */
  problem: (Pick<AuwaiError, "message"> & Partial<Pick<ErrorFields, "reason" | "hint" | "remedies">>) | null;
}

export interface Standing {
  total: number;
  complete: number;
  /** The tasks that are working, or wait for a person. The rest wait for these, or for their turn. */
  active: TaskState[];
}

export type RunEvent = ({ type: "task" } & TaskState) | ({ type: "progress" } & Standing);

export class Reporter {
  readonly #emit: (event: RunEvent) => void;
  readonly #told = new Map<string, string>();
  #isFirst = true;

  constructor(emit: (event: RunEvent) => void) {
    this.#emit = emit;
  }

  /** Emits what is new since the last call. */
  report(graph: TaskGraph, tasks: readonly Task[], refusalOf: (task: Task) => AuwaiError | undefined): Standing {
    const active: TaskState[] = [];
    for (const task of tasks) {
      const refusal = refusalOf(task);
      if (refusal || task.outdatedBy.length > 0 || (task.status !== "not_started" && task.status !== "complete")) {
        const state = stateOfTask(graph, task, refusal);
        active.push(state);
        if (this.#isNews(task.id, { ...state, since: "", title: "" })) this.#emit({ type: "task", ...state });
      } else if (this.#isNews(task.id, task.status) && task.status === "complete" && !this.#isFirst) {
        this.#emit({ type: "task", ...stateOfTask(graph, task, undefined) });
      }
    }
    this.#isFirst = false;
    const complete = tasks.filter(({ status }) => status === "complete").length;
    const standing = { total: tasks.length, complete, active };
    if (this.#isNews("", standing)) this.#emit({ type: "progress", ...standing });
    return standing;
  }

  #isNews(subject: string, value: unknown): boolean {
    const text = JSON.stringify(value);
    const isNews = this.#told.get(subject) !== text;
    this.#told.set(subject, text);
    return isNews;
  }
}

function problemOf({ reason, message, hint, remedies }: AuwaiError): TaskState["problem"] {
  return { reason, message, hint, remedies };
}

function stateOfTask(graph: TaskGraph, task: Task, refusal: AuwaiError | undefined): TaskState {
  const { workspace } = graph;
  const { id, title, status, reason, retryAt, updatedAt } = task;
  const last = lastSession(workspace, task);
  const check = latestCheck(stateOf(workspace), task.number);
  const hasWords =
    status === "failed"
      ? last?.outcome === "failed"
      : reason === "question" || reason === "limit" || reason === "signing";
  const failure = hasWords ? { message: last?.summary ?? "" } : null;
  const outdated = status === "complete" && task.outdatedBy.length > 0 && outdatedError(graph, task);
  const blame =
    reason === "review" &&
    check?.inputsAtFault &&
    new AuwaiError("check_failed", describeBlame(check), remedyForInputs(id, check));
  const obstacle = refusal || outdated || blame;
  return {
    id,
    title,
    status,
    reason,
    retryAt,
    since: updatedAt,
    attempt: last?.attempt ?? 0,
    worker: last?.worker ?? null,
    verdict: status === "working" ? null : verdictOf(check),
    problem: obstacle ? problemOf(obstacle) : failure,
  };
}
