// The environments that a user has named.
import { AuwaiError } from "../base/errors.ts";
import type { Host } from "../base/host.ts";
import { Definitions } from "../workspace/definitions.ts";
import type { Environment } from "./environment.ts";
import { localEnvironment } from "./local.ts";

export interface EnvironmentDefinition {
  name: string;
  kind: "local";
}

export const DEFAULT_ENVIRONMENT = "local";

export function environmentsOf(host: Host): Definitions<EnvironmentDefinition> {
  return new Definitions(host, {
    table: "environments",
    noun: "environment",
    builtIn: [{ name: DEFAULT_ENVIRONMENT, kind: "local" }],
    createCommand: (name) => `auwai env add ${name} --local`,
  });
}

export function openEnvironment(host: Host, { name, kind }: EnvironmentDefinition): Environment {
  if (kind === "local") return localEnvironment(host.env);
  throw new AuwaiError(
    "newer_format",
    `the environment ${name} is of a kind that this Auwai does not know`,
    "upgrade Auwai",
  );
}
