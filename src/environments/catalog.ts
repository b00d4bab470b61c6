// The environments that a user has named.
import { AuwaiError } from "../base/errors.ts";
import type { Host } from "../base/host.ts";
import { Definitions } from "../workspace/definitions.ts";
import type { EnvironmentDefinition, RemoteDefinition } from "./definition.ts";
import { linkToContainer } from "./docker.ts";
import type { Environment } from "./environment.ts";
import { type Approach, linkToWorker } from "./fleet/berth.ts";
import type { Placement } from "./fleet/protocol.ts";
import type { Link } from "./link.ts";
import { localEnvironment } from "./local.ts";
import { RemoteEnvironment } from "./remote.ts";
import { linkOverSsh } from "./ssh.ts";

export const DEFAULT_ENVIRONMENT = "local";

export function environmentsOf(host: Host): Definitions<EnvironmentDefinition> {
  return new Definitions<EnvironmentDefinition>(host, {
    table: "environments",
    noun: "environment",
    builtIn: [{ name: DEFAULT_ENVIRONMENT, kind: "local", maxAgents: null }],
    createCommand: (name) => `auwai env add ${name} --docker --image IMAGE`,
  });
}

export async function withEnvironment<T>(
  host: Host,
  definition: EnvironmentDefinition,
  work: (environment: Environment) => Promise<T>,
): Promise<T> {
  if (definition.kind !== "local") return withRemote(host, definition, work);
  const environment = localEnvironment(host.env);
  return work(environment).finally(() => environment.close());
}

/** With `wake: false`, a container that is not running stays so. */
export async function withRemote<T>(
  host: Host,
  definition: RemoteDefinition,
  work: (environment: RemoteEnvironment) => Promise<T>,
  options: Approach & { wake?: boolean } = {},
): Promise<T> {
  const { link, placement } = await reach(host, definition, options);
  const environment = new RemoteEnvironment(host, definition, link, placement);
  return work(environment).finally(() => environment.close());
}

async function reach(
  host: Host,
  definition: RemoteDefinition,
  { wake = true, ...approach }: Approach & { wake?: boolean },
): Promise<{ link: Link; placement?: Placement }> {
  const { name, kind } = definition;
  if (kind === "docker") return { link: await linkToContainer(host, definition, wake) };
  if (kind === "ssh") return { link: await linkOverSsh(host, definition) };
  if (kind === "temporal") return linkToWorker(host, definition, approach);
  const message = `the environment ${name} is of a kind that this Auwai does not know`;
  throw new AuwaiError("newer_format", message, "upgrade Auwai");
}
