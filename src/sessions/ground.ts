// What differs between a site on this machine and one elsewhere: where its files are, and how it reaches Auwai.

import { dirname, join, posix, relative } from "node:path";
import { AuwaiError } from "../base/errors.ts";
import { packageFile } from "../base/package.ts";
import type { Command } from "../base/processes.ts";
import { concealerFor } from "../environments/concealment.ts";
import type { EnvironmentDefinition } from "../environments/definition.ts";
import type { Link } from "../environments/link.ts";
import type { RemoteEnvironment } from "../environments/remote.ts";
import { Outpost } from "../outposts/outpost.ts";
import { bypassAllBut, salvageWork } from "../outposts/retrieval.ts";
import { taskFolder } from "../tasks/folders.ts";
import { withTask } from "../tasks/lifecycle.ts";
import type { Task } from "../tasks/model.ts";
import { worksInPlace } from "../tasks/workplace.ts";
import { worktreesOf } from "../tasks/worktree-store.ts";
import { remoteCheckoutOf } from "../workspace/remote-checkout.ts";
import { commandFor } from "../workspace/scope.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { withBridge } from "./bridge.ts";
import { CONTEXT_FILE, PROGRAMS_FOLDER } from "./orders.ts";
import type { SiteOptions } from "./site.ts";
import { saveProgress, sessionFolder } from "./store.ts";
import { identityOf } from "./tools.ts";

export interface Ground {
  /** The folder or file that stands for one of this machine's. */
  there(path: string): string;
  variables: Record<string, string>;
  pathFolders: string[];
  contextFile: string;
  /** Auwai's command line. */
  auwai: Command;
  /** Both are set only elsewhere, and an outpost only for a task. */
  link?: Link;
  outpost?: Outpost;
}

function subjectOf({ workspace, task, orders }: SiteOptions): Record<string, string> {
  const segment = orders?.session.segment;
  return {
    AUWAI_WORKSPACE: workspace.handle,
    ...(task && { AUWAI_TASK: task.id }),
    ...(segment && { AUWAI_SEGMENT: segment }),
  };
}

export function localGround(options: SiteOptions): Ground {
  const { workspace, orders } = options;
  const folder = sessionFolder(workspace, orders?.session.id ?? "");
  const contextFile = join(folder, CONTEXT_FILE);
  return {
    there: (path) => path,
    variables: {
      ...subjectOf(options),
      ...(orders && { ...identityOf(workspace, orders.session), AUWAI_CONTEXT_FILE: contextFile }),
    },
    pathFolders: orders ? [join(folder, PROGRAMS_FOLDER)] : [],
    contextFile,
    auwai: { program: process.execPath, args: [packageFile("dist/cli.js")] },
  };
}

export async function withRemoteGround<T>(
  options: SiteOptions,
  remote: RemoteEnvironment,
  work: (ground: Ground) => Promise<T>,
): Promise<T> {
  const { workspace, task, orders, marker, environment } = options;
  const { link, worker } = remote;
  if (worker) options.record({ type: "placed", worker });
  if (worker && orders) saveProgress(workspace, orders.session, { worker });
  const outpost = task && (await Outpost.open(workspace, task, remote));
  if (outpost) {
    await link.call("claim", { folder: outpost.folder, marker });
    bypassAllBut(outpost);
  }
  const { folder: desk, contextFile, programs } = await link.call("openDesk", { context: orders?.context ?? "" });
  const ground: Ground = {
    link,
    outpost,
    contextFile,
    there: outpost ? placesIn(outpost) : () => desk,
    variables: { ...subjectOf(options), ...(orders && { AUWAI_CONTEXT_FILE: contextFile }) },
    pathFolders: orders ? [programs] : [],
    auwai: { program: posix.join(programs, "auwai"), args: [] },
  };
  if (!orders) return work(ground);
  const variables = { ...subjectOf(options), ...identityOf(workspace, orders.session) };
  const conceal = concealerFor(environment, workspace.host.env);
  try {
    return await withBridge(remote, { workspace, variables, conceal }, () => work(ground));
  } finally {
    if (task && link.lost && !link.timedOut && !worker)
      await withTask(workspace, task, (current) => salvageWork(workspace, current));
  }
}

function placesIn({ workspace, task, remote, folder }: Outpost): (path: string) => string {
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
    throw new AuwaiError("refused", message, commandFor(workspace, "update", "--worktrees"));
  }
  const checkout = remoteCheckoutOf(workspace.host, workspace.manifest);
  if (checkout?.env === name) return checkout.path;
  throw new AuwaiError(
    "refused",
    `without worktrees an agent works in place, and ${workspace.name} has no checkout in ${name}`,
    `${commandFor(workspace, "update", "--worktrees")}; or name one: --env ${name} --working-directory /PATH`,
  );
}
