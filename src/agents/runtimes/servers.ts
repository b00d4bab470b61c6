import type { Command } from "../../base/index.ts";

/** An MCP server that the agent should use: a program to start, or an address. */
export type ToolServer =
  | (Command & { name: string; variables: Record<string, string> })
  | { name: string; url: string; headers: Record<string, string> };

/** The name of the server that holds Auwai's own tools. */
export const OWN_SERVER = "auwai";
