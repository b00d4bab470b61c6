// The user's commands around an agent's turn: setup before it, and the check after it. Both come from the
// manifest or the task. A repository's commit hooks run as part of the check.

import { join } from "node:path";
import { AuwaiError, displayPath, someOf } from "../../base/index.ts";
import { addCheck, type Check, NO_BLAME } from "../../tasks/graph/index.ts";
import type { DueInWorktree } from "../../tasks/merge/index.ts";
import {
  entriesHere,
  HERE,
  isPresent,
  type Located,
  leftOutOf,
  locatedWorktrees,
  mayBeWork,
  prepareFiles,
  recordResult,
  rewrittenIn,
  saveWorktree,
  type TaskCheckout,
  treesKey,
  unsavedFilesOf,
  type Worktree,
  withByproducts,
  withByproductsBeside,
  worktreesOf,
} from "../../tasks/worktrees/index.ts";
import { setupCommandOf, stateOf } from "../../workspace/index.ts";
import { entriesThere, placeOf } from "../remote-clones/index.ts";
import { blameFor } from "./blame.ts";
import { runScript, type TaskExecutionContext } from "./execution-context.ts";
import { runHooks } from "./hooks.ts";
import { fetchFrom, setUpRemoteClone, withRemoteByproducts } from "./remote-scripts.ts";

/** Makes each worktree, or its clone elsewhere, ready to use, once. A setup that fails or is stopped runs again. */
export async function setUpWorktrees(execution: TaskExecutionContext): Promise<void> {
  const { workspace, task, remoteClone } = execution;
  if (remoteClone) return setUpRemoteClone(execution, remoteClone, (each, first) => runSetup(execution, each, first));
  if (worktreesOf(workspace, task).every(({ stage }) => stage === "ready")) return;
  const located = (await locatedWorktrees(workspace, task)).filter(({ worktree }) => isPresent(worktree));
  // All are prepared first, since one repository's setup may reach into another.
  for (const each of located) if (each.worktree.stage === "bare") await prepareFiles(workspace, each);

  for (const each of located) {
    // Conflict markers could fail the setup, and then no agent would ever get to resolve them.
    if (each.worktree.stage === "ready" || each.worktree.conflicts.length > 0) continue;
    await runSetup(execution, each);
    saveWorktree(workspace, each.worktree, { stage: "ready" });
  }
}

/** `first` is a command of Auwai's own, to run before the user's. */
async function runSetup(execution: TaskExecutionContext, { repo, worktree }: Located, first?: string): Promise<void> {
  for (const command of [first, setupCommandOf(execution.workspace.manifest, repo.name)]) {
    if (!command) continue;
    const { passed, exit, output } = await asByproducts(execution, [worktree], () =>
      runScript(execution, "setup", command, join(worktree.path, repo.prefix, ".")),
    );
    const message = `the setup of ${repo.name} ${exit}: ${command}\n${output}`.trim();
    if (!passed)
      throw new AuwaiError("setup_failed", message, "correct the setup command or what it needs, then try again");
  }
}

function asByproducts<T>(
  { workspace, task, remoteClone }: TaskExecutionContext,
  worktrees: readonly Worktree[],
  work: () => Promise<T>,
): Promise<T> {
  const repos = worktrees.map(({ repo }) => repo);
  return withByproductsBeside(
    workspace,
    task,
    remoteClone ? placeOf(remoteClone.record) : HERE,
    () => (remoteClone ? entriesThere(remoteClone) : entriesHere(workspace, task)),
    () => (remoteClone ? withRemoteByproducts(remoteClone, repos, work) : withByproducts(workspace, worktrees, work)),
  );
}

/**
 * Runs the check where the agent started and then the commit hooks, and stores the result with the commits that they
 * ran on. The caller has at least one of the two.
 */
export async function runCheck(
  execution: TaskExecutionContext,
  command: string | undefined,
  due: readonly DueInWorktree[],
  { cwd, tips }: TaskCheckout,
): Promise<Check> {
  const { workspace, task } = execution;
  await setUpWorktrees(execution);
  const worktrees = worktreesOf(workspace, task).filter(isPresent);
  const { own, result } = await asByproducts(execution, worktrees, async () => {
    const own = command ? { command, hooks: false, ...(await runScript(execution, "check", command, cwd)) } : undefined;
    if (own && !own.passed) return { own, result: own };
    const hooks = { hooks: true, ...(await runHooks(execution, due)) };
    return { own, result: own && hooks.passed ? own : hooks };
  });
  const { passed, exit, output } = result;
  await fetchFrom(execution);
  const rewritten = worktrees.flatMap(({ repo, rewritten }) =>
    rewritten.map(([path]) => displayPath(`${repo}:${path}`)),
  );
  if (rewritten.length > 0)
    workspace.host.warn(`the check of ${task.id} changed tracked files: ${someOf(rewritten, 20)}`);
  const commits = (await locatedWorktrees(workspace, task)).flatMap(({ repo }) =>
    tips.filter((tip) => tip.repo === repo.name).map(({ commit }) => ({ repo, commit })),
  );
  if (own && commits.length > 0 && (await isOnlyCommits(execution, worktrees)))
    recordResult(workspace, await treesKey(workspace, own.command, commits), own.passed);
  const blame = own && !own.passed ? await blameFor(execution, own.command, tips) : NO_BLAME;
  execution.record({ type: "check", passed });
  const check = {
    command: result.command,
    hooks: result.hooks,
    commits: tips,
    passed,
    output: passed ? output : `${output}\n(it ${exit})`.trim(),
  };
  return addCheck(stateOf(workspace), task.number, { ...check, ...blame });
}

/** Or a check may have passed only thanks to a file that the commits lack. A clone's ignored files are not known here. */
async function isOnlyCommits(
  { workspace, task, remoteClone }: TaskExecutionContext,
  worktrees: readonly Worktree[],
): Promise<boolean> {
  if (remoteClone || leftOutOf(workspace, task).some(mayBeWork)) return false;
  for (const worktree of worktrees) if (!(await unsavedFilesOf(worktree)).every(rewrittenIn(worktree))) return false;
  return true;
}
