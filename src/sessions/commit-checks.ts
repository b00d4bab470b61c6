// Running a check on any commits, in a task's environment but away from its worktrees.

import { join, posix, relative } from "node:path";
import { isFolder } from "../base/files.ts";
import { lacksSubmodules } from "../git/submodules.ts";
import { sendCheckout } from "../outposts/sending.ts";
import { CHECK_SUFFIX, type CheckFolder, type RepoCommit, withCheckFolder } from "../tasks/check-checkouts.ts";
import { hasPassed, recordResult, treesKey } from "../tasks/passed-trees.ts";
import { setupCommandOf } from "../workspace/manifest.ts";
import { SUBMODULES } from "./remote-scripts.ts";
import { runScript, type ScriptResult, type TaskSite } from "./site.ts";

export interface CommitCheck extends ScriptResult {
  /** The line that ran last: a setup that failed, or else the check. */
  step: "setup" | "check";
  command: string;
}

/** What failed, unless the check passes or has passed on the same files before. */
export async function failureOn(
  site: TaskSite,
  command: string,
  commits: readonly RepoCommit[],
): Promise<CommitCheck | undefined> {
  const { workspace } = site;
  const key = await treesKey(workspace, command, commits);
  if (hasPassed(workspace, key)) return undefined;
  const result = await checkCommits(site, command, commits);
  recordResult(workspace, key, result.passed);
  return result.passed ? undefined : result;
}

/** Runs it in any case, and stores nothing. */
export function checkCommits(site: TaskSite, command: string, commits: readonly RepoCommit[]): Promise<CommitCheck> {
  const { workspace, task, outpost } = site;
  return withCheckFolder(workspace, task, commits, { offline: outpost !== undefined }, (folder) =>
    withClones(site, folder, (there) => setUpAndCheck({ ...site, there }, command, folder)),
  );
}

async function setUpAndCheck(site: TaskSite, check: string, { cwd, checkouts }: CheckFolder): Promise<CommitCheck> {
  if (!isFolder(cwd))
    return { step: "check", command: check, passed: false, exit: "has no working directory to run in", output: "" };
  for (const checkout of checkouts) {
    const { repo, path } = checkout;
    const first = site.outpost && (await lacksSubmodules(checkout)) && SUBMODULES;
    for (const command of [first, setupCommandOf(site.workspace.manifest, repo.name)]) {
      if (!command) continue;
      const result = await runScript(site, "setup", command, join(path, repo.prefix, "."));
      if (!result.passed) return { step: "setup", command, ...result };
    }
  }
  return { step: "check", command: check, ...(await runScript(site, "check", check, cwd)) };
}

/** In a remote environment the folder is sent there, beside the task's own, and removed afterwards. */
async function withClones<T>(
  site: TaskSite,
  { path, checkouts }: CheckFolder,
  work: (there: TaskSite["there"]) => Promise<T>,
): Promise<T> {
  const { outpost } = site;
  if (!outpost) return work(site.there);
  const { link } = outpost.remote;
  const folder = outpost.folder + CHECK_SUFFIX;
  const there = (here: string): string => posix.join(folder, relative(path, here));
  const remove = (): Promise<void> => link.call("removeClones", { folder, names: ["."] });
  const { standing } = outpost.record;
  await remove();
  try {
    for (const checkout of checkouts) await sendCheckout(outpost, checkout, there(checkout.path));
    return await work(there);
  } finally {
    // Nothing has run in the task's own clones.
    outpost.save({ standing });
    if (!link.lost) await remove();
  }
}
