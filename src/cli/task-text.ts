// Tasks and transcripts as text.
import { groupBy } from "../base/collections.ts";
import type { TaskDetail, TaskView } from "../ops/task-view.ts";
import type { TranscriptEvent } from "../sessions/transcript.ts";
import { wayForward } from "../tasks/lifecycle.ts";
import { describeStatus } from "../tasks/model.ts";
import { fields, lines, table } from "./layout.ts";

function blockage({ blockedBy, status }: TaskView): string {
  return blockedBy.length > 0 && status !== "complete" ? `  (blocked by ${blockedBy.join(", ")})` : "";
}

/** A task whose parent is not in the list stands at the top. */
export function printTree(tasks: readonly TaskView[]): string {
  const listed = new Set(tasks.map(({ id }) => id));
  const byParent = groupBy(tasks, ({ parent }) => (parent !== null && listed.has(parent) ? parent : null));
  const rows = (task: TaskView, own: string, below: string): string[][] => [
    [task.id, describeStatus(task), own + task.title + blockage(task)],
    ...(byParent.get(task.id) ?? []).flatMap((child, at, all) =>
      at === all.length - 1 ? rows(child, `${below}└── `, `${below}    `) : rows(child, `${below}├── `, `${below}│   `),
    ),
  ];
  return table((byParent.get(null) ?? []).flatMap((task) => rows(task, "", "")));
}

export function printTask(task: TaskDetail): string {
  const { id, title, lastAttempt } = task;
  const canGoOn = task.status !== "complete" && task.blockedBy.length === 0;
  return lines(
    `${id}  ${title}`,
    fields({
      Status: describeStatus(task) + blockage(task),
      Description: task.description,
      Parent: task.parent,
      Children: task.children.join(", ") || (task.canDecompose && "allowed"),
      "Depends on": task.dependsOn.join(", "),
      Persona: task.persona,
      Environment: task.env,
      Repositories: task.repos.join(", "),
      Branch: task.branch,
      Worktrees: lines(task.worktrees.map(({ path }) => path)),
      Notes: lines(task.notes.map(({ text }) => text)),
      Attempt:
        lastAttempt &&
        lines(`${lastAttempt.attempt}, by ${lastAttempt.persona} in ${lastAttempt.env}`, lastAttempt.summary),
      Next: canGoOn && (task.status === "working" ? `auwai task logs ${id}` : wayForward(task)),
    }),
  );
}

export function printEvent(event: TranscriptEvent): string | undefined {
  switch (event.type) {
    case "start":
      return `[started ${event.time}, by ${event.persona} in ${event.cwd}]\n[prompt] ${event.prompt}`;
    case "output":
    case "message":
      return event.text.trimEnd();
    case "thought":
      return `[thinking] ${event.text.trim()}`;
    case "tool":
      return `[tool ${event.status}] ${event.title}`;
    case "permission":
      return `[${event.allowed ? "allowed" : "denied"}] ${event.title}`;
    case "end":
      return `[ended ${event.time}: ${event.outcome}]${event.outcome === "failed" ? ` ${event.summary}` : ""}`;
    default:
      return undefined;
  }
}
