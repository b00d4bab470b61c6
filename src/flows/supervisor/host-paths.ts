// What differs between an execution context on this machine and one elsewhere: where its files are, and how it reaches Auwai.

import { dirname, join, posix, relative } from "node:path";
import { type EnvironmentDefinition, redactorFor } from "../../agents/environments/index.ts";
import type { Link, RemoteEnvironment } from "../../agents/environments/remote/index.ts";
import { AuwaiError, advise, type Command, packageFile } from "../../base/index.ts";
import { type Task, withTask } from "../../tasks/graph/index.ts";
import { taskFolder, worksInPlace, worktreesOf } from "../../tasks/worktrees/index.ts";
import { offerIn, remoteCheckoutOf, type Workspace } from "../../workspace/index.ts";
import { bypassAllBut, RemoteClone, salvageWork } from "../remote-clones/index.ts";
import { saveProgress, sessionFolder } from "../sessions/index.ts";
import type { SessionEvent } from "../transcripts/index.ts";
import { withBridge } from "./bridge.ts";
import { CONTEXT_FILE, identityOf, type LaunchSpec, PROGRAMS_FOLDER } from "./launch-spec.ts";

export interface HostPaths {
  /** The folder or file that stands for one of this machine's. */
  there(path: string): string;
  variables: Record<string, string>;
  pathFolders: string[];
  contextFile: string;
  /** Auwai's command line. */
  auwai: Command;
  /** Both are set only elsewhere, and a remote clone only for a task. */
  link?: Link;
  remoteClone?: RemoteClone;
}

function subjectOf({ workspace, task, spec }: ExecutionOptions): Record<string, string> {
  const segment = spec?.session.segment;
  return {
    AUWAI_WORKSPACE: workspace.handle,
    ...(task && { AUWAI_TASK: task.id }),
    ...(segment && { AUWAI_SEGMENT: segment }),
  };
}

export function localPaths(options: ExecutionOptions): HostPaths {
  const { workspace, spec } = options;
  const folder = sessionFolder(workspace, spec?.session.id ?? "");
  const contextFile = join(folder, CONTEXT_FILE);
  return {
    there: (path) => path,
    variables: {
      ...subjectOf(options),
      ...(spec && { ...identityOf(workspace, spec.session), AUWAI_CONTEXT_FILE: contextFile }),
    },
    pathFolders: spec ? [join(folder, PROGRAMS_FOLDER)] : [],
    contextFile,
    auwai: { program: process.execPath, args: [packageFile("dist/cli.js")] },
  };
}

export async function withRemotePaths<T>(
  options: ExecutionOptions,
  remote: RemoteEnvironment,
  work: (hostPaths: HostPaths) => Promise<T>,
): Promise<T> {
  const { workspace, task, spec, marker, environment } = options;
  const { link, worker } = remote;
  if (worker) options.record({ type: "placed", worker });
  if (worker && spec) saveProgress(workspace, spec.session, { worker });
  const remoteClone = task && (await RemoteClone.open(workspace, task, remote));
  if (remoteClone) {
    await link.call("claim", { folder: remoteClone.folder, marker });
    bypassAllBut(remoteClone);
  }
  const {
    folder: remoteFolder,
    contextFile,
    programs,
  } = await link.call("openSessionFolder", { context: spec?.context ?? "" });
  const hostPaths: HostPaths = {
    link,
    remoteClone,
    contextFile,
    there: remoteClone ? placesIn(remoteClone) : () => remoteFolder,
    variables: { ...subjectOf(options), ...(spec && { AUWAI_CONTEXT_FILE: contextFile }) },
    pathFolders: spec ? [programs] : [],
    auwai: { program: posix.join(programs, "auwai"), args: [] },
  };
  if (!spec) return work(hostPaths);
  const variables = { ...subjectOf(options), ...identityOf(workspace, spec.session) };
  const redact = redactorFor(environment, workspace.host.env);
  try {
    return await withBridge(remote, { workspace, variables, redact }, () => work(hostPaths));
  } finally {
    if (task && link.lost && !link.timedOut && !worker)
      await withTask(workspace, task, (current) => salvageWork(workspace, current));
  }
}

function placesIn({ workspace, task, remote, folder }: RemoteClone): (path: string) => string {
  const checkout = checkoutInPlace(workspace, task, remote.definition);
  const [first] = worktreesOf(workspace, task);
  const here = first ? dirname(first.path) : taskFolder(workspace, task);
  return (path) => checkout ?? posix.join(folder, relative(here, path));
}

/** Where a task without worktrees works in a remote environment. Refused if the workspace has no checkout there. */
export function checkoutInPlace(
  workspace: Workspace,
  task: Task,
  { name, kind }: EnvironmentDefinition,
): string | undefined {
  if (kind === "local" || !worksInPlace(workspace, task)) return undefined;
  if (kind === "temporal") {
    const message = `without worktrees an agent works in place, which it cannot do on the workers of ${name}`;
    throw new AuwaiError("unsupported", message, offerIn(workspace, "workspace.update", { worktrees: true }));
  }
  const checkout = remoteCheckoutOf(workspace.host, workspace.manifest);
  if (checkout?.env === name) return checkout.path;
  throw new AuwaiError(
    "unsupported",
    `without worktrees an agent works in place, and ${workspace.name} has no checkout in ${name}`,
    advise`${offerIn(workspace, "workspace.update", { worktrees: true })}; or name one: --env ${name} --working-directory /PATH`,
  );
}

export interface ExecutionOptions {
  workspace: Workspace;
  environment: EnvironmentDefinition;
  marker: string;
  /** A reader has none. */
  task: Task | undefined;
  /** A check that is run by itself has none. Its caller holds the task's lock instead. */
  spec: LaunchSpec | undefined;
  /** Ends whatever is running. */
  stop: AbortSignal;
  record(event: SessionEvent): void;
}
