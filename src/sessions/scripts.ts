// The user's commands around an agent's turn: setup before it, and the check after it. Both come from the
// manifest or the task. A repository's commit hooks run as part of the check.

import { join } from "node:path";
import { AuwaiError } from "../base/errors.ts";
import { displayPath, someOf } from "../base/text.ts";
import { entriesThere } from "../outposts/left-out.ts";
import { placeOf } from "../outposts/store.ts";
import { withByproducts } from "../tasks/byproducts.ts";
import { addCheck, type Check, NO_BLAME } from "../tasks/checks.ts";
import { furnish } from "../tasks/furnishing.ts";
import type { DueInWorktree } from "../tasks/hook-runs.ts";
import { leftOutOf, mayBeWork } from "../tasks/left-out.ts";
import { recordResult, treesKey } from "../tasks/passed-trees.ts";
import { type Located, locatedWorktrees } from "../tasks/repos.ts";
import { entriesHere, HERE, withByproductsBeside } from "../tasks/strays.ts";
import type { Workplace } from "../tasks/workplace.ts";
import { isPresent, saveWorktree, type Worktree, worktreesOf } from "../tasks/worktree-store.ts";
import { setupCommandOf } from "../workspace/manifest.ts";
import { stateOf } from "../workspace/state.ts";
import { blameFor } from "./blame.ts";
import { runHooks } from "./hooks.ts";
import { fetchFrom, setUpOutpost, withRemoteByproducts } from "./remote-scripts.ts";
import { runScript, type TaskSite } from "./site.ts";

/** Makes each worktree, or its clone elsewhere, ready to use, once. A setup that fails or is stopped runs again. */
export async function setUpWorktrees(site: TaskSite): Promise<void> {
  const { workspace, task, outpost } = site;
  if (outpost) return setUpOutpost(site, outpost, (each, first) => runSetup(site, each, first));
  if (worktreesOf(workspace, task).every(({ stage }) => stage === "ready")) return;
  const located = (await locatedWorktrees(workspace, task)).filter(({ worktree }) => isPresent(worktree));
  // All are furnished first, since one repository's setup may reach into another.
  for (const each of located) if (each.worktree.stage === "bare") await furnish(workspace, each);

  for (const each of located) {
    // Conflict markers could fail the setup, and then no agent would ever get to resolve them.
    if (each.worktree.stage === "ready" || each.worktree.conflicts.length > 0) continue;
    await runSetup(site, each);
    saveWorktree(workspace, each.worktree, { stage: "ready" });
  }
}

/** `first` is a command of Auwai's own, to run before the user's. */
async function runSetup(site: TaskSite, { repo, worktree }: Located, first?: string): Promise<void> {
  for (const command of [first, setupCommandOf(site.workspace.manifest, repo.name)]) {
    if (!command) continue;
    const { passed, exit, output } = await asByproducts(site, [worktree], () =>
      runScript(site, "setup", command, join(worktree.path, repo.prefix, ".")),
    );
    const message = `the setup of ${repo.name} ${exit}: ${command}\n${output}`.trim();
    if (!passed) throw new AuwaiError("failed", message, "correct the setup command or what it needs, then try again");
  }
}

function asByproducts<T>(
  { workspace, task, outpost }: TaskSite,
  worktrees: readonly Worktree[],
  work: () => Promise<T>,
): Promise<T> {
  const repos = worktrees.map(({ repo }) => repo);
  return withByproductsBeside(
    workspace,
    task,
    outpost ? placeOf(outpost.record) : HERE,
    () => (outpost ? entriesThere(outpost) : entriesHere(workspace, task)),
    () => (outpost ? withRemoteByproducts(outpost, repos, work) : withByproducts(workspace, worktrees, work)),
  );
}

/**
 * Runs the check where the agent started and then the commit hooks, and stores the result with the commits that they
 * ran on. The caller has at least one of the two.
 */
export async function runCheck(
  site: TaskSite,
  command: string | undefined,
  due: readonly DueInWorktree[],
  { cwd, tips }: Workplace,
): Promise<Check> {
  const { workspace, task } = site;
  await setUpWorktrees(site);
  const worktrees = worktreesOf(workspace, task).filter(isPresent);
  const { own, result } = await asByproducts(site, worktrees, async () => {
    const own = command ? { command, hooks: false, ...(await runScript(site, "check", command, cwd)) } : undefined;
    if (own && !own.passed) return { own, result: own };
    const hooks = { hooks: true, ...(await runHooks(site, due)) };
    return { own, result: own && hooks.passed ? own : hooks };
  });
  const { passed, exit, output } = result;
  await fetchFrom(site);
  const rewritten = worktrees.flatMap(({ repo, rewritten }) =>
    rewritten.map(([path]) => displayPath(`${repo}:${path}`)),
  );
  if (rewritten.length > 0)
    workspace.host.warn(`the check of ${task.id} changed tracked files: ${someOf(rewritten, 20)}`);
  const commits = (await locatedWorktrees(workspace, task)).flatMap(({ repo }) =>
    tips.filter((tip) => tip.repo === repo.name).map(({ commit }) => ({ repo, commit })),
  );
  // It may have passed only thanks to a file that the commits lack.
  const isOfCommits = commits.length > 0 && !leftOutOf(workspace, task).some(mayBeWork);
  if (own && isOfCommits) recordResult(workspace, await treesKey(workspace, own.command, commits), own.passed);
  const blame = own && !own.passed ? await blameFor(site, own.command, tips) : NO_BLAME;
  site.record({ type: "check", passed });
  const check = {
    command: result.command,
    hooks: result.hooks,
    commits: tips,
    passed,
    output: passed ? output : `${output}\n(it ${exit})`.trim(),
  };
  return addCheck(stateOf(workspace), task.number, { ...check, ...blame });
}
