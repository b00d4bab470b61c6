// How much of one tool's output a coding agent's client passes on to its model. It cuts the rest, perhaps silently.
import { detectAgent } from "std-env";
import type { Host } from "../../base/index.ts";

export interface OutputLimits {
  maxBytes: number;
  maxLines: number;
}

/** What every client that was measured passes on whole. Codex needs it. */
export const SAFE_LIMITS: OutputLimits = { maxBytes: 8000, maxLines: 1500 };
export const ROOMY_LIMITS: OutputLimits = { maxBytes: 24_000, maxLines: 1500 };

/** By the names that they give to an MCP server, and that their shells are known by. */
const ROOMY_CLIENTS = /^(?:claude$|claude-code|gemini|opencode)/i;
/** These are told by variables that people have in their own shells too. */
const UNCERTAIN_CLIENTS = ["replit", "goose"];

/** `maxBytes` is the user's own choice. */
export function limitsOf(client: string | undefined, maxBytes?: number): OutputLimits {
  const usual = ROOMY_CLIENTS.test(client ?? "") ? ROOMY_LIMITS : SAFE_LIMITS;
  return { ...usual, maxBytes: Math.min(maxBytes ?? usual.maxBytes, ROOMY_LIMITS.maxBytes) };
}

/** The limits of the agent whose shell started this process, if one did. `env` must be the process's own. */
export function shellClient(env: Host["env"]): OutputLimits | undefined {
  const { name } = detectAgent();
  if (name === undefined || UNCERTAIN_CLIENTS.includes(name)) return undefined;
  // An agent that another one started has the variables of both.
  const limits = env.CODEX_THREAD_ID ? SAFE_LIMITS : limitsOf(name);
  // Claude Code's own setting.
  const chosen = Number(env.BASH_MAX_OUTPUT_LENGTH);
  return chosen > 0 ? { ...limits, maxBytes: Math.min(limits.maxBytes, chosen) } : limits;
}
