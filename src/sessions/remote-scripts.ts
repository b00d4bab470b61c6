// A task's files in a remote environment: kept in step with its worktrees, and set up there.

import { AuwaiError } from "../base/errors.ts";
import { lacksSubmodules } from "../git/submodules.ts";
import { fetchWork } from "../outposts/fetching.ts";
import type { Outpost } from "../outposts/outpost.ts";
import { sendWork, setupKey } from "../outposts/sending.ts";
import { furnishForExport } from "../tasks/furnishing.ts";
import { withTask } from "../tasks/lifecycle.ts";
import { type Located, locatedWorktrees } from "../tasks/repos.ts";
import { isPresent } from "../tasks/worktree-store.ts";
import type { TaskSite } from "./site.ts";

/** For those that the user's checkout lacks. It runs there, so no URL that an agent wrote is fetched from here. */
export const SUBMODULES = "git submodule update --quiet --init --recursive --checkout";

function locked<T>({ workspace, task, orders }: TaskSite, work: () => Promise<T>): Promise<T> {
  return orders ? withTask(workspace, task, work) : work();
}

/** Does nothing on this machine. Work that cannot go onto the task's branch fails the attempt. */
export async function fetchFrom(site: TaskSite): Promise<void> {
  const { outpost, workspace, task } = site;
  if (!outpost) return;
  const [trouble, ...more] = await locked(site, () => fetchWork(outpost));
  for (const place of outpost.record.stranded)
    workspace.host.warn(`the task's branch cannot carry the work in ${place}`);
  if (trouble)
    throw new AuwaiError(
      "failed",
      [trouble, ...more].join("\n"),
      `merge what you need in the worktree, then: auwai task resume ${task.id}`,
    );
}

export async function setUpOutpost(
  site: TaskSite,
  outpost: Outpost,
  setUp: (each: Located, first?: string) => Promise<void>,
): Promise<void> {
  const { workspace, task } = site;
  const unready = await locked(site, async () => {
    if (outpost.record.standing !== "fetched")
      for (const trouble of await fetchWork(outpost)) workspace.host.warn(trouble);
    for (const each of await locatedWorktrees(workspace, task))
      if (isPresent(each.worktree)) await furnishForExport(workspace, each);
    return sendWork(outpost);
  });
  for (const each of unready.filter(({ worktree }) => worktree.conflicts.length === 0)) {
    await setUp(each, (await lacksSubmodules(each.worktree)) ? SUBMODULES : undefined);
    await outpost.remote.link.call("endScript", { path: outpost.cloneOf(each.repo.name), setUpFor: setupKey(each) });
  }
}

/** What `work` adds to the clones of `repos` is nobody's work. */
export async function withRemoteByproducts<T>(
  outpost: Outpost,
  repos: readonly string[],
  work: () => Promise<T>,
): Promise<T> {
  const tell = (name: "beginScript" | "endScript"): Promise<unknown> =>
    Promise.all(repos.map((repo) => outpost.remote.link.call(name, { path: outpost.cloneOf(repo) })));
  await tell("beginScript");
  return work().finally(() => tell("endScript"));
}
