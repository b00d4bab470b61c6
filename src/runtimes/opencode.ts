// OpenCode has no mode in which it asks, and takes no system prompt. Both are settings, which it reads from a variable
// and lays over the user's files.
import * as z from "zod";
import { AuwaiError } from "../base/errors.ts";
import type { Variables } from "../base/host.ts";
import type { Setting } from "./runtime.ts";

/** The keys are patterns, so that none replaces a rule of the user's. */
const ASKING = {
  "edit*": "ask",
  "bash*": "ask",
  "web*": "ask",
  // An MCP tool is named SERVER_TOOL, and its subject is a lone star. Its own rules of that shape have longer subjects.
  "*_*": { "?": "ask" },
};

const inlineSettings = z.looseObject({
  instructions: z.array(z.string()).default([]),
  tools: z.looseObject({}).default({}),
  permission: z.union([z.looseObject({}), z.string().transform((action) => ({ "*": action }))]).default({}),
});

export function configureOpenCode({ contextFile, permissions }: Setting, inherited: Variables): Variables {
  const own = parseSettings(inherited.OPENCODE_CONFIG_CONTENT || "{}");
  // The last rule that matches wins, and a key that is also under `tools` moves to the front. Where Auwai would say
  // yes by itself, ours go first, so that what the user denies stays denied. Where a person answers, they go last.
  const goFirst = permissions === "edits" || permissions === "all" ? Object.keys(ASKING) : [];
  const settings = {
    ...own,
    instructions: [...own.instructions, contextFile],
    tools: { ...Object.fromEntries(goFirst.map((key) => [key, true])), ...own.tools },
    permission: { ...own.permission, ...ASKING },
  };
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify(settings) };
}

function parseSettings(text: string): z.output<typeof inlineSettings> {
  try {
    return inlineSettings.parse(JSON.parse(text));
  } catch (cause) {
    const message = "OPENCODE_CONFIG_CONTENT does not hold OpenCode's settings as plain JSON";
    throw new AuwaiError("invalid", message, "correct it, or move them to opencode.json and unset it", { cause });
  }
}
