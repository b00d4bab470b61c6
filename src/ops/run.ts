import * as z from "zod";
import { count } from "../base/schemas.ts";
import { runGraph } from "../scheduler/runner.ts";
import { operation } from "./operation.ts";
import { inWorkspace, workspaceOf } from "./subjects.ts";

export const workspaceRun = operation({
  name: "workspace.run",
  summary: "Start tasks as they become ready, until the whole graph is complete",
  input: z.strictObject({
    ...inWorkspace,
    concurrency: count.max(256).default(4).describe("How many tasks may work at once"),
    autoComplete: z
      .boolean()
      .optional()
      .describe("Approve what passes its check, or ends cleanly without one; exit when nothing more can run"),
    retries: z.int().min(0).max(100).default(0).describe("How often in a row to feed a failed check back to the agent"),
  }),
  async run(context, { concurrency, retries, autoComplete = false, ...input }) {
    const workspace = await workspaceOf(context, input);
    const result = await runGraph(
      workspace,
      { concurrency, retries, autoComplete },
      context.interruption(),
      context.emit,
    );
    return { type: "end" as const, ...result };
  },
});
