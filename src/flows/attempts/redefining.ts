// A change to the settings of an environment or a workspace must not put unfetched work out of reach.
import { isAbsolute } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { containerName } from "../../agents/environments/docker/index.ts";
import { type EnvironmentDefinition, type RemoteDefinition, withRemote } from "../../agents/environments/index.ts";
import type { RemoteEnvironment } from "../../agents/environments/remote/index.ts";
import { AuwaiError, advise, groupBy, type Host, offer, offerAgain } from "../../base/index.ts";
import { type Task, TaskGraph, withTask } from "../../tasks/graph/index.ts";
import { type Manifest, remoteCheckoutOf, type Workspace } from "../../workspace/index.ts";
import {
  emptyRemoteClone,
  placeOf,
  RemoteClone,
  type RemoteCloneRecord,
  remoteClonesAhead,
  remoteClonesIn,
  saveRemoteClone,
  unexamined,
} from "../remote-clones/index.ts";
import { drainEnvironment, mayHoldWork, refuseIfAtWork, workspacesToExamine } from "./draining.ts";

interface Clones {
  workspace: Workspace;
  task: Task;
  record: RemoteCloneRecord;
}

/** Any other setting may lead to another machine, or to none. */
const HARMLESS = { variables: null, maxAgents: null, lostAfter: null };

/** Fetches what `after` would not reach, and refuses if some of that cannot be fetched. With `force`, that stays there. */
export async function secureWorkBeforeChange(
  host: Host,
  before: EnvironmentDefinition,
  after: EnvironmentDefinition,
  force: boolean,
): Promise<void> {
  if (before.kind === "local" || after.kind === "local") return;
  if (storageOf(host, before) !== storageOf(host, after)) return drainEnvironment(host, before, force);
  if (isDeepStrictEqual({ ...before, ...HARMLESS }, { ...after, ...HARMLESS })) return;

  const { workspaces, kept } = workspacesToExamine(host);
  const all = workspaces.flatMap((workspace) => {
    const graph = new TaskGraph(workspace);
    return remoteClonesIn(workspace, before.name).map((record) => ({
      workspace,
      record,
      task: graph.get(record.task),
    }));
  });
  const left: Clones[] = [];
  for (const [worker, clones] of groupBy(all, ({ record }) => record.worker)) {
    const unreached = await tryMachine(host, after, worker, (remote) => missingFrom(remote, clones));
    const endangered = unreached instanceof AuwaiError ? clones : unreached;
    if (endangered.length === 0) continue;
    await refuseIfAtWork(host, before.name);
    // One try for each machine, since a dead one takes many seconds to fail.
    const failure = await tryMachine(host, before, worker, async () => undefined);
    for (const each of endangered) {
      const problem = await fetchAll(each, failure);
      if (problem === undefined) continue;
      kept.push(`${each.task.id}: ${problem}`);
      left.push(each);
    }
  }
  if (kept.length > 0 && !force) {
    const hint = advise`bring its machine back, or give settings that lead to that machine; if it is gone for good, pass ${offerAgain({ force: true })} to go on without that work`;
    throw mayHoldWork(before.name, kept, hint);
  }
  for (const { workspace, record } of left) saveRemoteClone(workspace, record, { standing: "bypassed" });
  for (const problem of kept) host.warn(`${problem}; it stays there`);
}

/** An absolute working directory, and the environment that has it, decide which repository work is fetched into. */
export function refuseIfFetchesGoAstray(workspace: Workspace, next: Manifest): void {
  const checkoutOf = (manifest: Manifest): unknown => {
    const { workingDirectory = "" } = manifest.defaults;
    return remoteCheckoutOf(workspace.host, manifest) ?? (isAbsolute(workingDirectory) && workingDirectory);
  };
  const [record] = isDeepStrictEqual(checkoutOf(workspace.manifest), checkoutOf(next))
    ? []
    : remoteClonesAhead(workspace);
  if (!record) return;
  const id = new TaskGraph(workspace).idOf(record.task);
  throw new AuwaiError(
    "holds_work",
    `${id} may have work in ${placeOf(record)} that has not been fetched, and this would change its repository`,
    advise`fetch it: ${offer("env.stop", { name: record.env })}; if that machine is gone for good: ${offer("env.remove", { name: record.env, force: true })}`,
  );
}

/** A new container or folder starts empty. */
function storageOf(host: Host, definition: RemoteDefinition): string {
  const container = definition.kind === "docker" && containerName(host, definition);
  return JSON.stringify([container, "folder" in definition && definition.folder]);
}

/** The result of `work`, or why there is none. */
function tryMachine<T>(
  host: Host,
  definition: RemoteDefinition,
  worker: string,
  work: (remote: RemoteEnvironment) => Promise<T>,
): Promise<T | AuwaiError> {
  return withRemote(host, definition, work, { worker: worker || null }).catch((error: unknown) => {
    if (error instanceof AuwaiError) return error;
    throw error;
  });
}

/** A task's folder has a random name, so a machine that has it is the one that had it. */
async function missingFrom(remote: RemoteEnvironment, clones: readonly Clones[]): Promise<Clones[]> {
  const missing: Clones[] = [];
  for (const each of clones) {
    const { folder } = await RemoteClone.open(each.workspace, each.task, remote);
    if (!(await remote.link.call("hasClones", { folder }))) missing.push(each);
  }
  return missing;
}

/** Gives what stays behind, in words. `failure` is why their machine cannot be reached. */
async function fetchAll({ workspace, task, record }: Clones, failure?: AuwaiError): Promise<string | undefined> {
  if (!failure) return withTask(workspace, task, (current) => emptyRemoteClone(workspace, current, record));
  return record.standing === "fetched" && record.unmergeable.length === 0 ? undefined : unexamined(record, failure);
}
