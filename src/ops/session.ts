// Running a task's agent.
import * as z from "zod";
import { type Preview, previewAttempt, startAttempt } from "../attempts/start.ts";
import { AuwaiError } from "../base/errors.ts";
import { count, prose, simpleName } from "../base/schemas.ts";
import { stopTask, waitForSession } from "../sessions/control.ts";
import { sessionFolder, sessionsOf } from "../sessions/store.ts";
import { readTranscript, transcriptPath } from "../sessions/transcript.ts";
import { operation } from "./operation.ts";
import { onTask, taskOf } from "./subjects.ts";
import { detailTask, type TaskDetail } from "./task-view.ts";

export const taskStart = operation({
  name: "task.start",
  summary: "Start an agent on a task, in the background",
  input: z.strictObject({
    persona: simpleName.optional().describe("Which agent, for this attempt"),
    env: simpleName.optional().describe("Where, for this attempt"),
    notes: prose.optional().describe("Advice for this attempt and later ones"),
    resolve: z
      .boolean()
      .optional()
      .describe("Merge in its inputs and the base even if they conflict, for the agent to resolve"),
    wait: z.boolean().optional().describe("Return when it stops working; exit status 1 if it failed"),
    dryRun: z.boolean().optional().describe("Print the prompt and the context, and start nothing"),
    ...onTask,
  }),
  async run(context, input): Promise<TaskDetail & Partial<Pick<Preview, "prompt" | "context" | "tokens">>> {
    const { workspace, task } = await taskOf(context, input);
    if (input.dryRun)
      return { ...(await detailTask(workspace, task)), ...(await previewAttempt(workspace, task, input)) };
    const session = await startAttempt(workspace, task, input);
    if (input.wait) await waitForSession(workspace, session);
    return detailTask(workspace, task);
  },
});

export const taskStop = operation({
  name: "task.stop",
  summary: "End a task's agent and keep its work",
  input: z.strictObject(onTask),
  async run(context, input) {
    const { workspace, task } = await taskOf(context, input);
    await stopTask(workspace, task);
    return detailTask(workspace, task);
  },
});

export const taskLogs = operation({
  name: "task.logs",
  summary: "Print the transcript of a task's latest attempt",
  input: z.strictObject({
    attempt: count.optional().describe("An earlier attempt's number"),
    maxBytes: count.max(100_000_000).default(1_000_000).describe("How much of the transcript's end to read"),
    ...onTask,
  }),
  async run(context, input) {
    const { workspace, task } = await taskOf(context, input);
    const sessions = sessionsOf(workspace, task);
    const session = sessions.at((input.attempt ?? 0) - 1);
    if (!session) {
      throw sessions.length === 0
        ? new AuwaiError("not_found", `${task.id} has never been started`, `auwai task start ${task.id}`)
        : new AuwaiError("not_found", `${task.id} has no attempt ${input.attempt}`, `its latest is ${sessions.length}`);
    }
    const folder = sessionFolder(workspace, session.id);
    return {
      id: task.id,
      attempt: session.attempt,
      path: transcriptPath(folder),
      ...(await readTranscript(folder, input.maxBytes)),
    };
  },
});
