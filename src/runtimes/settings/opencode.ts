// OpenCode has no mode in which it asks, and takes no system prompt. Both are settings, which it reads from a variable
// and lays over the user's files.
import * as z from "zod";
import type { Variables } from "../../base/host.ts";
import type { Setting } from "../runtime.ts";
import { inlineSettings } from "./inline.ts";

/** The keys are patterns, so that none replaces a rule of the user's. */
const ASKING = {
  "edit*": "ask",
  "bash*": "ask",
  "web*": "ask",
  // An MCP tool is named SERVER_TOOL, and its subject is a lone star. Its own rules of that shape have longer subjects.
  "*_*": { "?": "ask" },
};

const merged = z.looseObject({
  instructions: z.array(z.string()).default([]),
  tools: z.looseObject({}).default({}),
  permission: z.union([z.looseObject({}), z.string().transform((action) => ({ "*": action }))]).default({}),
});

export function configureOpenCode({ contextFile, permissions }: Setting, inherited: Variables): Variables {
  const own = inlineSettings(inherited, "OPENCODE_CONFIG_CONTENT", merged);
  // The last rule that matches wins, and a key that is also under `tools` moves to the front. Where Auwai would say
  // yes by itself, ours go first, so that what the user denies stays denied. Where a person answers, they go last.
  const goFirst = permissions === "edits" || permissions === "all" ? Object.keys(ASKING) : [];
  const settings = {
    ...own,
    instructions: [...own.instructions, contextFile],
    tools: { ...Object.fromEntries(goFirst.map((key) => [key, true])), ...own.tools },
    // A subagent's requests never reach the client, so it would wait for ever.
    permission: { ...own.permission, ...ASKING, task: "deny" },
  };
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify(settings) };
}
