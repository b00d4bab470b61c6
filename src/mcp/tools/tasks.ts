import { indent, shorten } from "../../base/text.ts";
import * as review from "../../ops/review.ts";
import * as session from "../../ops/session.ts";
import * as ops from "../../ops/task.ts";
import type { TaskDetail, TaskView } from "../../ops/task-view.ts";
import { lines } from "../../printing/layout.ts";
import { printDiff } from "../../printing/review-text.ts";
import { nextStep, printTask, remarks } from "../../printing/task-text.ts";
import { describeStatus } from "../../tasks/model.ts";
import { pageOfRows, pageOfText } from "../bounds.ts";
import { type Call, tool } from "../tool.ts";

const TITLE_LENGTH = 100;

const quote = (text: string): string => indent(text, "> ");

function printRow(task: TaskView): string {
  const { id, title, parent } = task;
  return `${id} [${describeStatus(task)}] ${JSON.stringify(shorten(title, TITLE_LENGTH))}${parent ? ` in ${parent}` : ""}${remarks(task)}`;
}

/** Only for one who has the tools to act on it. */
function nextCall(task: TaskDetail, { offers, reword }: Call<unknown>): string | false {
  if (!offers("task_start")) return false;
  const step = task.status === "working" ? `task_wait {"ids":["${task.id}"]}` : nextStep(task);
  return step && reword(step);
}

function printOutcome(task: TaskDetail, call: Call<unknown>): string {
  const next = nextCall(task, call);
  return lines(printRow(task), next && `Next: ${next}`);
}

/** Whatever a user, an agent or a check wrote is quoted. */
function printInFull(task: TaskDetail, call: Call<unknown>): string {
  const { description, notes, lastAttempt, lastCheck } = task;
  const quoted = {
    ...task,
    description: quote(description),
    notes: notes.map((note) => ({ ...note, text: quote(note.text) })),
    lastAttempt: lastAttempt && { ...lastAttempt, summary: quote(lastAttempt.summary ?? "") },
    lastCheck: lastCheck && { ...lastCheck, output: quote(lastCheck.output) },
  };
  return pageOfText(printTask(quoted, nextCall(task, call)), call.own.cursor ?? 0, call.bounds);
}

const acting = { role: "orchestrator", effect: "acts", print: printOutcome } as const;

export const tools = [
  tool({
    name: "task_create",
    description: "Make a task; its title is its agent's prompt",
    operation: ops.taskCreate,
    role: "worker",
    effect: "adds",
    fields: {
      title: "",
      desc: "",
      parent: "",
      dependsOn: "Task ids",
      canDecompose: "Allow children",
      persona: "",
      env: "",
      repo: "Only these",
      check: "A shell line that must pass",
    },
    print: printOutcome,
  }),
  tool({
    name: "task_list",
    description: "List tasks",
    operation: ops.taskList,
    role: "worker",
    effect: "reads",
    fields: { ready: "Only those that can start", status: "" },
    own: { cursor: "" },
    print: ({ tasks }, { own, bounds }) =>
      pageOfRows({ noun: "task", items: tasks, print: printRow }, own.cursor ?? 0, bounds),
  }),
  tool({
    name: "task_show",
    description: "Show a task and its last result",
    operation: ops.taskShow,
    role: "worker",
    effect: "reads",
    fields: { id: "" },
    own: { cursor: "" },
    print: printInFull,
  }),
  tool({
    ...acting,
    name: "task_update",
    description: "Change a task",
    operation: ops.taskUpdate,
    fields: { id: "", title: "", desc: "", dependsOn: "Adds", removeDependency: "", canDecompose: "", persona: "" },
  }),
  tool({
    ...acting,
    name: "task_start",
    description: "Start an agent on a task, in the background",
    operation: session.taskStart,
    fields: { id: "", notes: "Advice", persona: "", env: "", resolve: "Let it resolve merge conflicts" },
  }),
  tool({
    name: "task_diff",
    description: "Show a task's changes",
    operation: review.taskDiff,
    role: "orchestrator",
    effect: "reads",
    fields: { id: "", stat: "Files only" },
    own: { cursor: "" },
    print: ({ repos }, { own, bounds }) => pageOfText(printDiff(repos), own.cursor ?? 0, bounds),
  }),
  tool({
    ...acting,
    name: "task_stop",
    description: "End a task's agent and keep its work",
    operation: session.taskStop,
    fields: { id: "" },
  }),
  tool({
    ...acting,
    name: "task_complete",
    description: "Approve a task's work, which unblocks its dependents",
    operation: review.taskComplete,
    fields: { id: "", force: "Skip its check" },
  }),
  tool({
    ...acting,
    name: "task_reject",
    description: "Fail a task, with notes for its next attempt",
    operation: review.taskReject,
    fields: { id: "", notes: "" },
  }),
];
