// A task's files in a remote environment: kept in step with its worktrees, and set up there.

import { lacksSubmodules } from "../../base/git/index.ts";
import { AuwaiError, advise, mention } from "../../base/index.ts";
import { withTask } from "../../tasks/graph/index.ts";
import { isPresent, type Located, locatedWorktrees, prepareForSending } from "../../tasks/worktrees/index.ts";
import { fetchWork, type RemoteClone, sendWork, setupKey } from "../remote-clones/index.ts";
import type { TaskExecutionContext } from "./execution-context.ts";

/** For those that the user's checkout lacks. It runs there, so no URL that an agent wrote is fetched from here. */
export const SUBMODULES = "git submodule update --quiet --init --recursive --checkout";

function locked<T>({ workspace, task, spec }: TaskExecutionContext, work: () => Promise<T>): Promise<T> {
  return spec ? withTask(workspace, task, work) : work();
}

/** Does nothing on this machine. Work that cannot go onto the task's branch fails the attempt. */
export async function fetchFrom(execution: TaskExecutionContext): Promise<void> {
  const { remoteClone, workspace, task } = execution;
  if (!remoteClone) return;
  const [trouble, ...more] = await locked(execution, () => fetchWork(remoteClone));
  for (const place of remoteClone.record.unmergeable)
    workspace.host.warn(`the task's branch cannot carry the work in ${place}`);
  if (trouble)
    throw new AuwaiError(
      "environment_failed",
      [trouble, ...more].join("\n"),
      advise`merge what you need in the worktree, then: ${mention("task.resume", { id: task.id })}`,
    );
}

export async function setUpRemoteClone(
  execution: TaskExecutionContext,
  remoteClone: RemoteClone,
  setUp: (each: Located, first?: string) => Promise<void>,
): Promise<void> {
  const { workspace, task } = execution;
  const unready = await locked(execution, async () => {
    if (remoteClone.record.standing !== "fetched")
      for (const trouble of await fetchWork(remoteClone)) workspace.host.warn(trouble);
    for (const each of await locatedWorktrees(workspace, task))
      if (isPresent(each.worktree)) await prepareForSending(workspace, each);
    return sendWork(remoteClone);
  });
  for (const each of unready.filter(({ worktree }) => worktree.conflicts.length === 0)) {
    await setUp(each, (await lacksSubmodules(each.worktree)) ? SUBMODULES : undefined);
    await remoteClone.remote.link.call("endScript", {
      path: remoteClone.cloneOf(each.repo.name),
      setUpFor: setupKey(each),
    });
  }
}

/** What `work` adds to the clones of `repos` is nobody's work. */
export async function withRemoteByproducts<T>(
  remoteClone: RemoteClone,
  repos: readonly string[],
  work: () => Promise<T>,
): Promise<T> {
  const tell = (name: "beginScript" | "endScript"): Promise<unknown> =>
    Promise.all(repos.map((repo) => remoteClone.remote.link.call(name, { path: remoteClone.cloneOf(repo) })));
  await tell("beginScript");
  return work().finally(() => tell("endScript"));
}
