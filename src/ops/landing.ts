// Getting approved work onto the base branches, and clearing up after it.

import * as z from "zod";
import { AuwaiError } from "../base/errors.ts";
import { line } from "../base/schemas.ts";
import { shellWord } from "../base/text.ts";
import { clearOutposts } from "../outposts/retrieval.ts";
import { cleanTasks } from "../tasks/cleaning.ts";
import { predictCollisions } from "../tasks/collisions.ts";
import { landTask } from "../tasks/landing.ts";
import { parseTaskId } from "../tasks/model.ts";
import { operation } from "./operation.ts";
import { inWorkspace, onTask, taskOf, workspaceOf } from "./subjects.ts";

export const taskMerge = operation({
  name: "task.merge",
  summary: "Land a completed task and its inputs on the base branch of every repository, or of none",
  input: z.strictObject({
    squash: z.boolean().optional().describe("As one commit in each repository"),
    force: z
      .boolean()
      .optional()
      .describe("Also when the branch holds rejected commits, or some that the base has dropped"),
    ...onTask,
  }),
  async run(context, input) {
    const { workspace, task } = await taskOf(context, input);
    return { id: task.id, workspace: workspace.manifest.slug, ...(await landTask(workspace, task, input)) };
  },
});

export const taskConflicts = operation({
  name: "task.conflicts",
  summary: "Predict which unmerged tasks will conflict, with each other or with the base",
  access: "worker",
  input: z.strictObject(inWorkspace),
  async run(context, input) {
    return { conflicts: await predictCollisions(await workspaceOf(context, input)) };
  },
});

export const taskClean = operation({
  name: "task.clean",
  summary: "Remove the worktrees and branches of merged tasks, but never any work",
  input: z.strictObject({
    id: line.optional().describe("Only this task"),
    force: z.boolean().optional().describe("Also those that hold work; a rescue copy is saved first"),
    ...inWorkspace,
  }),
  async run(context, { id, force = false, ...input }) {
    if (id !== undefined && !parseTaskId(id)) {
      const hint = `for all of a workspace: auwai task clean --workspace ${shellWord(id)}`;
      throw new AuwaiError("usage", `${id} is not a task's id`, hint);
    }
    const { workspace, task } =
      id === undefined
        ? { workspace: await workspaceOf(context, input), task: undefined }
        : await taskOf(context, { ...input, id });
    return cleanTasks(workspace, task, force, (each) => clearOutposts(workspace, each, force));
  },
});
