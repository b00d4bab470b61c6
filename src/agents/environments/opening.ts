// Opens an environment of any kind, for as long as some work takes.

import { AuwaiError, type Host } from "../../base/index.ts";
import type { EnvironmentDefinition, RemoteDefinition } from "./definition.ts";
import { linkToContainer } from "./docker/index.ts";
import type { Environment } from "./environment.ts";
import { type Approach, linkToWorker, type Placement } from "./fleet/index.ts";
import { localEnvironment } from "./local/index.ts";
import { type Link, RemoteEnvironment } from "./remote/index.ts";
import { linkOverSsh } from "./ssh/index.ts";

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
