// Whether agents can run in an environment, and what it lacks.

import { containerState, hasImage } from "../../agents/environments/docker/index.ts";
import {
  connectionOf,
  loadTemporal,
  refuseUnlessCoordinated,
  temporalFailure,
} from "../../agents/environments/fleet/index.ts";
import {
  type Environment,
  type EnvironmentDefinition,
  environmentsOf,
  type RemoteDefinition,
  type TemporalDefinition,
  withEnvironment,
  withRemote,
} from "../../agents/environments/index.ts";
import type { RemoteEnvironment } from "../../agents/environments/remote/index.ts";
import { candidatePrograms, PROFILE_NAMES, PROFILES } from "../../agents/runtimes/index.ts";
import { type Host, plural } from "../../base/index.ts";
import { type Diagnosis, diagnose, diagnoseEach, ok, problem, warning } from "./diagnosis.ts";
import { isOlder, OLDEST_GIT } from "./machine.ts";

const OLDEST_NODE = "20";
const WORKERS_TRIED = 16;

/** It starts the container, if there is one. */
export function tryEnvironment(host: Host, definition: EnvironmentDefinition): Promise<Diagnosis[]> {
  if (definition.kind === "local") return withEnvironment(host, definition, (here) => findAgents(host, here));
  return diagnose((remote) => tryRemote(host, remote), definition);
}

/** One line for each that is sound. It starts no container. */
export function checkEnvironments(host: Host): Promise<Diagnosis[]> {
  return diagnoseEach(environmentsOf(host).all(), async (definition) => {
    const { name, kind } = definition;
    if (kind === "docker" && (await containerState(host, definition)) !== "running") {
      if (await hasImage(host, definition)) return [ok(`${name} (docker, not running)`)];
      return [warning(`${name}: the image ${definition.image} has yet to be pulled`, `auwai env check ${name}`)];
    }
    const faults = kind === "local" ? [] : (await tryRemote(host, definition)).filter(({ status }) => status !== "ok");
    return faults.length > 0
      ? faults.map((fault) => ({ ...fault, message: `${name}: ${fault.message}` }))
      : [ok(`${name} (${kind})`)];
  });
}

function tryRemote(host: Host, definition: RemoteDefinition): Promise<Diagnosis[]> {
  if (definition.kind === "temporal") return tryFleet(host, definition);
  return withRemote(host, definition, (remote) => examine(host, remote));
}

/** Workers come and go, so one that has a fault is only a warning while another is sound. */
async function tryFleet(host: Host, definition: TemporalDefinition): Promise<Diagnosis[]> {
  const { address, queue } = definition;
  const workers = await loadTemporal(host)
    .workersOn(connectionOf(host, definition), queue)
    .catch((error) => Promise.reject(temporalFailure(definition, error)));
  await refuseUnlessCoordinated(host, definition);
  const reached = ok(`Temporal at ${address} has seen ${plural(workers.length, "worker")} on the queue ${queue}`);
  if (workers.length === 0)
    return [
      reached,
      problem("no worker is waiting", `on each machine: auwai worker --address ${address} --queue ${queue}`),
    ];
  const reports = await Promise.all(
    workers.slice(0, WORKERS_TRIED).map(async (worker) => {
      const visit = (): Promise<Diagnosis[]> =>
        withRemote(host, definition, (remote) => examine(host, remote), { worker });
      return (await diagnose(visit, worker)).map((each) => ({ ...each, message: `${worker}: ${each.message}` }));
    }),
  );
  const isAnySound = reports.some((report) => report.every(({ status }) => status !== "problem"));
  const soften = (each: Diagnosis): Diagnosis =>
    isAnySound && each.status === "problem" ? { ...each, status: "warning" } : each;
  return [reached, ...reports.flat().map(soften)];
}

async function examine(host: Host, remote: RemoteEnvironment): Promise<Diagnosis[]> {
  const { name, variables } = remote.definition;
  const { node, git, root, isWritable } = await remote.link.call("describe", { folder: remote.folder });
  const judge = (program: string, version: string | null, oldest: string): Diagnosis =>
    version === null || isOlder(version, oldest)
      ? problem(
          version === null ? `${program} is missing` : `${program} ${version} is too old`,
          `install ${program} ${oldest} or newer there`,
        )
      : ok(`${program} ${version}`);
  return [
    judge("Node", node, OLDEST_NODE),
    judge("git", git, OLDEST_GIT),
    isWritable
      ? ok(`clones go to ${root}`)
      : problem(`${root} cannot be written`, `auwai env update ${name} --folder PATH`),
    ...variables.map((variable) =>
      host.env[variable]
        ? ok(`${variable} is passed in`)
        : warning(`${variable} is not set here, so it is not passed in`, "export it where you start tasks"),
    ),
    ...(await findAgents(host, remote)),
  ];
}

async function findAgents(host: Host, environment: Environment): Promise<Diagnosis[]> {
  const found: string[] = [];
  for (const name of PROFILE_NAMES) {
    if ((await Promise.all(candidatePrograms(host, name).map((program) => environment.has(program)))).includes(true))
      found.push(name);
  }
  if (found.length > 0) return [ok(`agents: ${found.join(", ")}`)];
  const { package: wanted, version } = PROFILES["claude-code"];
  return [
    warning(
      "it has no agent, so only personas with a command of their own can run",
      `install one there, such as: npm install --global ${wanted}@${version}`,
    ),
  ];
}
