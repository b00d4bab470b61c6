import { type Host, mention } from "../../base/index.ts";
import { Definitions } from "../../workspace/index.ts";
import type { EnvironmentDefinition } from "./definition.ts";

export const DEFAULT_ENVIRONMENT = "local";

export function environmentsOf(host: Host): Definitions<EnvironmentDefinition> {
  return new Definitions<EnvironmentDefinition>(host, {
    table: "environments",
    noun: "environment",
    builtIn: [{ name: DEFAULT_ENVIRONMENT, kind: "local", maxAgents: null }],
    creation: (name) => mention("env.add", { name, docker: true, image: "IMAGE" }),
  });
}
