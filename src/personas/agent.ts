import { AuwaiError } from "../base/errors.ts";
import type { Environment } from "../environments/environment.ts";
import { PROFILE_NAMES, PROFILES } from "../runtimes/profiles.ts";
import type { Agent } from "../runtimes/runtime.ts";
import type { Persona } from "./catalog.ts";

/** The program that a persona stands for in an environment. */
export async function findAgent({ name, runtime, command, model }: Persona, environment: Environment): Promise<Agent> {
  const shell = { program: "/bin/sh", args: ["-c", command ?? ""] };
  if (runtime === "command") return { protocol: "command", ...shell };

  const choice = { protocol: "acp", model: model ?? undefined } as const;
  if (command !== null) return { ...choice, ...shell, mode: runtime === "acp" ? undefined : PROFILES[runtime].mode };

  const candidates = (runtime === "acp" ? PROFILE_NAMES : [runtime]).map((profile) => PROFILES[profile]);
  for (const { program, args, mode } of candidates) {
    if (await environment.has(program)) return { ...choice, program, args, mode };
  }
  throw new AuwaiError(
    "not_found",
    `no agent is installed for the persona ${name}: ${candidates.map(({ program }) => program).join(", ")} is not on the PATH`,
    `${candidates[0]?.install}; or run any program: auwai persona create NAME --runtime command --command 'SHELL LINE'`,
  );
}
