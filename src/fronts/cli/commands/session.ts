import { plural } from "../../../base/index.ts";
import type { TranscriptEvent } from "../../../flows/transcripts/index.ts";
import * as ops from "../../../ops/index.ts";
import { type TaskDetail, taskAttach, taskLogs } from "../../../ops/index.ts";
import { lines, paragraphs, printEvent, printTask } from "../../text/index.ts";
import { command, type Update } from "../command.ts";

function failed({ status }: TaskDetail, { wait }: { wait?: boolean }): boolean {
  return wait === true && status === "failed";
}

/** Text flows on where its last piece ended. */
function showEvent(event: TranscriptEvent): Update {
  if (event.type === "thought") return { flow: event.text, label: "[thinking] " };
  if (event.type === "output" || event.type === "message") return { flow: event.text, label: "" };
  return { log: printEvent(event) ?? "" };
}

export const commands = [
  command({
    operation: ops.taskStart,
    positional: ["id"],
    examples: ["shop-2", "shop-2 --dry-run", 'shop-2 --persona senior-reviewer --notes "Mind the clock skew" --wait'],
    print: ({ prompt, context, tokens, ...task }) =>
      tokens === undefined
        ? printTask(task)
        : paragraphs(
            `=== Prompt\n${prompt}`,
            `=== Context\n${context}`,
            `=== ${plural(tokens, "token")}, for ${task.persona} in ${task.env}. Nothing was started.`,
          ),
    failed: (task, input) => !input.dryRun && failed(task, input),
  }),
  command({
    operation: taskLogs,
    positional: ["id"],
    examples: ["shop-2 --follow", "shop-2 --attempt 1"],
    show: showEvent,
    print: ({ events, omittedBytes, path }) =>
      lines(
        omittedBytes > 0 && `[${plural(omittedBytes, "earlier byte")} left out; all of it is in ${path}]`,
        events.map(printEvent),
      ),
  }),
  command({ operation: taskAttach, positional: ["id"], examples: ["shop-2"], show: showEvent, print: printTask }),
  command({
    operation: ops.taskSend,
    positional: ["id", "text"],
    examples: ['shop-2 "Use the clock from config.js"'],
    print: printTask,
    failed,
  }),
  command({ operation: ops.taskAllow, positional: ["id"], examples: ["shop-2"], print: printTask, failed }),
  command({
    operation: ops.taskDeny,
    positional: ["id"],
    examples: ['shop-2 --notes "Keep the fixture in the repository"'],
    print: printTask,
    failed,
  }),
  command({ operation: ops.taskStop, positional: ["id"], examples: ["shop-2"], print: printTask }),
  command({ operation: ops.taskResume, positional: ["id"], examples: ["shop-2 --wait"], print: printTask, failed }),
  command({
    operation: ops.taskWait,
    positional: ["ids"],
    examples: ["shop-2 shop-3 --timeout 10m"],
    print: ({ tasks, working }) =>
      paragraphs(
        ...tasks.map((task) => printTask(task)),
        working.length > 0 && `Still working: ${working.join(", ")}`,
      ) || "No task is working.",
    failed: ({ tasks, working }) => tasks.length === 0 && working.length > 0,
  }),
];
