import * as z from "zod";
import { MAX_BYTES, MIN_BYTES } from "../../mcp/bounds.ts";
import { operation } from "../../ops/operation.ts";
import { inWorkspace } from "../../ops/subjects.ts";
import { command } from "../command.ts";

const serve = operation({
  name: "mcp",
  summary: "Serve the tools to an MCP client on standard input and output; mcp install sets a client up",
  input: z.strictObject({
    workspace: inWorkspace.workspace.describe("Serve only this workspace; by default each call may name one"),
    maxBytes: z
      .int()
      .min(MIN_BYTES)
      .max(MAX_BYTES)
      .optional()
      .describe("The largest reply, up to 24000; by default what the client is known to take, or 8000"),
  }),
  async run({ cwd, env, warn }, input) {
    const { serveStreams } = await import("../../mcp/stdio.ts");
    await serveStreams(process.stdin, process.stdout, { cwd, env, warn, ...input });
    return {};
  },
});

export const commands = [
  command({ operation: serve, examples: ["", "--workspace shop --max-bytes 16000"], print: () => "" }),
];
