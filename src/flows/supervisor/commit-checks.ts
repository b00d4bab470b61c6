// Running a check on any commits, in a task's environment but away from its worktrees.

import { join, posix, relative } from "node:path";
import { lacksSubmodules } from "../../base/git/index.ts";
import { isFolder } from "../../base/index.ts";
import {
  CHECK_SUFFIX,
  type CheckFolder,
  hasPassed,
  type RepoCommit,
  recordResult,
  treesKey,
  withCheckFolder,
} from "../../tasks/worktrees/index.ts";
import { setupCommandOf } from "../../workspace/index.ts";
import { sendCheckout } from "../remote-clones/index.ts";
import { runScript, type ScriptResult, type TaskExecutionContext } from "./execution-context.ts";
import { SUBMODULES } from "./remote-scripts.ts";

export interface CommitCheck extends ScriptResult {
  /** The line that ran last: a setup that failed, or else the check. */
  step: "setup" | "check";
  command: string;
}

/** What failed, unless the check passes or has passed on the same files before. */
export async function failureOn(
  execution: TaskExecutionContext,
  command: string,
  commits: readonly RepoCommit[],
): Promise<CommitCheck | undefined> {
  const { workspace } = execution;
  const key = await treesKey(workspace, command, commits);
  if (hasPassed(workspace, key)) return undefined;
  const result = await checkCommits(execution, command, commits);
  recordResult(workspace, key, result.passed);
  return result.passed ? undefined : result;
}

/** Runs it in any case, and stores nothing. */
export function checkCommits(
  execution: TaskExecutionContext,
  command: string,
  commits: readonly RepoCommit[],
): Promise<CommitCheck> {
  const { workspace, task, remoteClone } = execution;
  return withCheckFolder(workspace, task, commits, { offline: remoteClone !== undefined }, (folder) =>
    withClones(execution, folder, (there) => setUpAndCheck({ ...execution, there }, command, folder)),
  );
}

async function setUpAndCheck(
  execution: TaskExecutionContext,
  check: string,
  { cwd, checkouts }: CheckFolder,
): Promise<CommitCheck> {
  if (!isFolder(cwd))
    return { step: "check", command: check, passed: false, exit: "has no working directory to run in", output: "" };
  for (const checkout of checkouts) {
    const { repo, path } = checkout;
    const first = execution.remoteClone && (await lacksSubmodules(checkout)) && SUBMODULES;
    for (const command of [first, setupCommandOf(execution.workspace.manifest, repo.name)]) {
      if (!command) continue;
      const result = await runScript(execution, "setup", command, join(path, repo.prefix, "."));
      if (!result.passed) return { step: "setup", command, ...result };
    }
  }
  return { step: "check", command: check, ...(await runScript(execution, "check", check, cwd)) };
}

/** In a remote environment the folder is sent there, beside the task's own, and removed afterwards. */
async function withClones<T>(
  execution: TaskExecutionContext,
  { path, checkouts }: CheckFolder,
  work: (there: TaskExecutionContext["there"]) => Promise<T>,
): Promise<T> {
  const { remoteClone } = execution;
  if (!remoteClone) return work(execution.there);
  const { link } = remoteClone.remote;
  const folder = remoteClone.folder + CHECK_SUFFIX;
  const there = (here: string): string => posix.join(folder, relative(path, here));
  const remove = (): Promise<void> => link.call("removeClones", { folder, names: ["."] });
  const { standing } = remoteClone.record;
  await remove();
  try {
    for (const checkout of checkouts) await sendCheckout(remoteClone, checkout, there(checkout.path));
    return await work(there);
  } finally {
    // Nothing has run in the task's own clones.
    remoteClone.save({ standing });
    if (!link.lost) await remove();
  }
}
