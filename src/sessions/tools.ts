// How an agent reaches Auwai: as an MCP server, and as a program on its PATH.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pickVariables } from "../base/host.ts";
import { packageFile } from "../base/package.ts";
import { shellWord } from "../base/text.ts";
import { MARKER_VARIABLE } from "../environments/local.ts";
import type { Persona } from "../personas/model.ts";
import { toolServersOf } from "../personas/servers.ts";
import { OWN_SERVER, type ToolServer } from "../runtimes/servers.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { PROGRAMS_FOLDER, SESSION_VARIABLE } from "./orders.ts";
import type { Site } from "./site.ts";
import { type NewSession, sessionFolder } from "./store.ts";

/** What Auwai needs to know who is calling. */
export function identityOf({ host, handle }: Workspace, { id }: NewSession): Record<string, string> {
  return { AUWAI_HOME: host.home, AUWAI_WORKSPACE: handle, [SESSION_VARIABLE]: id };
}

/** This very Auwai, installed or not. It carries the session's identity, since some agents' shells drop variables. */
export function writeOwnProgram(workspace: Workspace, session: NewSession): void {
  const folder = join(sessionFolder(workspace, session.id), PROGRAMS_FOLDER);
  const exports = Object.entries(identityOf(workspace, session)).map(([name, value]) => `${name}=${shellWord(value)}`);
  const self = [process.execPath, packageFile("dist/cli.js")].map(shellWord).join(" ");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "auwai"), `#!/bin/sh\nexport ${exports.join(" ")}\nexec ${self} "$@"\n`, { mode: 0o755 });
}

export function toolServersFor({ inherited, marker, variables, auwai }: Site, persona: Persona): ToolServer[] {
  const basics = { ...pickVariables(inherited, ["PATH", "HOME"]), [MARKER_VARIABLE]: marker };
  return [
    { name: OWN_SERVER, program: auwai.program, args: [...auwai.args, "mcp"], variables: { ...basics, ...variables } },
    ...toolServersOf(persona, inherited, basics),
  ];
}
