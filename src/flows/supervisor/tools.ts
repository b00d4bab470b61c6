// How an agent reaches Auwai: as an MCP server, and as a program on its PATH.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MARKER_VARIABLE } from "../../agents/environments/local/index.ts";
import { type Persona, toolServersOf } from "../../agents/personas/index.ts";
import { OWN_SERVER, type ToolServer } from "../../agents/runtimes/index.ts";
import { packageFile, pickVariables, shellWord } from "../../base/index.ts";
import type { Workspace } from "../../workspace/index.ts";
import { type NewSession, sessionFolder } from "../sessions/index.ts";
import type { ExecutionContext } from "./execution-context.ts";
import { identityOf, PROGRAMS_FOLDER } from "./launch-spec.ts";

/** This very Auwai, installed or not. It carries the session's identity, since some agents' shells drop variables. */
export function writeOwnProgram(workspace: Workspace, session: NewSession): void {
  const folder = join(sessionFolder(workspace, session.id), PROGRAMS_FOLDER);
  const exports = Object.entries(identityOf(workspace, session)).map(([name, value]) => `${name}=${shellWord(value)}`);
  const self = [process.execPath, packageFile("dist/cli.js")].map(shellWord).join(" ");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "auwai"), `#!/bin/sh\nexport ${exports.join(" ")}\nexec ${self} "$@"\n`, { mode: 0o755 });
}

export function toolServersFor(
  { inherited, marker, variables, auwai }: ExecutionContext,
  persona: Persona,
): ToolServer[] {
  const basics = { ...pickVariables(inherited, ["PATH", "HOME"]), [MARKER_VARIABLE]: marker };
  return [
    { name: OWN_SERVER, program: auwai.program, args: [...auwai.args, "mcp"], variables: { ...basics, ...variables } },
    ...toolServersOf(persona, inherited, basics),
  ];
}
