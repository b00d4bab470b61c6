// Who can run tasks, and where.

import { localEnvironment } from "../../agents/environments/local/index.ts";
import { findAgent, instructionsOf, personasOf } from "../../agents/personas/index.ts";
import { type AgentStatus, listAgents, PROFILE_NAMES, PROFILES } from "../../agents/runtimes/index.ts";
import type { Host } from "../../base/index.ts";
import { type Diagnosis, diagnoseEach, ok, warning } from "./diagnosis.ts";
import { isOlder } from "./machine.ts";

export function checkAgents(host: Host): Diagnosis[] {
  const found = listAgents(host).flatMap(diagnoseAgent);
  if (found.length > 0) return found;
  const fix = `auwai agent install NAME, with one of ${PROFILE_NAMES.join(", ")}`;
  return [warning("no agent is installed, so only personas with a command of their own can run", fix)];
}

function diagnoseAgent({ name, status, path, version, testedVersion }: AgentStatus): Diagnosis[] {
  const { title, program } = PROFILES[name];
  const install = `auwai agent install ${name}`;
  if (status === "missing") return [];
  if (status === "no_adapter") return [warning(`${title} is installed, but its adapter ${program} is not`, install)];
  const message = `${name}${version ? ` ${version}` : ""} at ${path}`;
  if (version === null || !isOlder(version, testedVersion)) return [ok(message)];
  return [
    warning(`${message} is older than the tested ${testedVersion}`, `update it, or remove it and run ${install}`),
  ];
}

export async function checkPersonas(host: Host): Promise<Diagnosis[]> {
  const personas = personasOf(host).all();
  const local = localEnvironment(host.env);
  const faults = await diagnoseEach(personas, async (persona) => {
    instructionsOf(persona);
    // That no agent at all is installed has been said, and is no problem for someone who only reads.
    if (persona.runtime !== "acp") await findAgent(host, persona, local);
    return [];
  });
  return faults.length > 0 ? faults : [ok(personas.map(({ name }) => name).join(", "))];
}
