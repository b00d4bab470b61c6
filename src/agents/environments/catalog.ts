import type { Host } from "../../base/index.ts";
import { Definitions } from "../../workspace/index.ts";
import type { EnvironmentDefinition } from "./definition.ts";

export const DEFAULT_ENVIRONMENT = "local";

export function environmentsOf(host: Host): Definitions<EnvironmentDefinition> {
  return new Definitions<EnvironmentDefinition>(host, {
    table: "environments",
    noun: "environment",
    builtIn: [{ name: DEFAULT_ENVIRONMENT, kind: "local", maxAgents: null }],
    createCommand: (name) => `auwai env add ${name} --docker --image IMAGE`,
  });
}
