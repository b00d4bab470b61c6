// A persona's own MCP servers, from what the user types to what an agent is given.

import { AuwaiError, pickVariables, type Variables } from "../../base/index.ts";
import { OWN_SERVER, type ToolServer } from "../runtimes/index.ts";
import type { ExtraServer, Persona } from "./model.ts";

/** Each entry is NAME=SHELL LINE or NAME=URL. */
export function parseServers(entries: readonly string[]): ExtraServer[] {
  const taken = new Set<string>();
  return entries.map((entry) => {
    const refusal = (problem: string): AuwaiError =>
      new AuwaiError(
        "bad_value",
        problem,
        "for example: --mcp-server 'docs=npx some-server' --mcp-server wiki=https://HOST/mcp",
      );
    const [, name, target] = /^([a-z][a-z\d-]{0,31})\s*=\s*(\S.*)$/is.exec(entry) ?? [];
    if (!name || !target)
      throw refusal("an MCP server needs a name of letters, digits and dashes, then = and what it is");
    if (name.toLowerCase() === OWN_SERVER) throw refusal(`the MCP server named ${OWN_SERVER} is always there`);
    if (taken.has(name.toLowerCase())) throw refusal(`two MCP servers are named ${name}`);
    taken.add(name.toLowerCase());
    if (!/^https?:\/\//i.test(target)) return { name, command: target };
    if (!URL.canParse(target)) throw refusal(`the address of the MCP server ${name} is malformed`);
    return { name, url: target };
  });
}

/** `always` holds the variables that every server needs. Some agents pass on none but those they are given. */
export function toolServersOf(
  { mcpServers, mcpEnv }: Persona,
  env: Variables,
  always: Record<string, string>,
): ToolServer[] {
  const variables = { ...pickVariables(env, mcpEnv), ...always };
  return mcpServers.map((server) =>
    "url" in server
      ? { ...server, headers: {} }
      : { name: server.name, program: "/bin/sh", args: ["-c", server.command], variables },
  );
}
