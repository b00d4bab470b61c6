// The user's commands around an agent's turn: setup before it, and the check after it. Both come from the
// manifest or the task, never from a repository's files.
import { join } from "node:path";
import { AuwaiError } from "../base/errors.ts";
import { displayPath, someOf } from "../base/text.ts";
import { withByproducts } from "../tasks/byproducts.ts";
import { addCheck, type Check } from "../tasks/checks.ts";
import { furnish } from "../tasks/furnishing.ts";
import { locatedWorktrees } from "../tasks/repos.ts";
import type { Workplace } from "../tasks/workplace.ts";
import { isPresent, saveWorktree, worktreesOf } from "../tasks/worktree-store.ts";
import { stateOf } from "../workspace/state.ts";
import { runScript, type TaskSite } from "./site.ts";

/** Makes each worktree ready to use, once. A setup that fails or is stopped runs again the next time. */
export async function setUpWorktrees(site: TaskSite): Promise<void> {
  const { workspace, task } = site;
  if (worktreesOf(workspace, task).every(({ stage }) => stage === "ready")) return;
  const located = (await locatedWorktrees(workspace, task)).filter(({ worktree }) => isPresent(worktree));
  // All are furnished first, since one repository's setup may reach into another.
  for (const each of located) if (each.worktree.stage === "bare") await furnish(workspace, each);

  const { repos, defaults } = workspace.manifest;
  for (const { repo, worktree } of located) {
    // Conflict markers could fail the setup, and then no agent would ever get to resolve them.
    if (worktree.stage === "ready" || worktree.conflicts.length > 0) continue;
    const command = repos.find(({ name }) => name === repo.name)?.setup ?? defaults.setup;
    if (command) {
      const { passed, exit, output } = await withByproducts(workspace, [worktree], () =>
        runScript(site, "setup", command, join(worktree.path, repo.prefix, ".")),
      );
      const message = `the setup of ${repo.name} ${exit}: ${command}\n${output}`.trim();
      if (!passed)
        throw new AuwaiError("failed", message, "correct the setup command or what it needs, then try again");
    }
    saveWorktree(workspace, worktree, { stage: "ready" });
  }
}

/** Runs the check where the agent started, and stores the result with the commits that it ran on. */
export async function runCheck(site: TaskSite, command: string, { cwd, tips }: Workplace): Promise<Check> {
  const { workspace, task } = site;
  await setUpWorktrees(site);
  const worktrees = worktreesOf(workspace, task).filter(isPresent);
  const { passed, exit, output } = await withByproducts(workspace, worktrees, () =>
    runScript(site, "check", command, cwd),
  );
  const rewritten = worktrees.flatMap(({ repo, rewritten }) =>
    rewritten.map(([path]) => displayPath(`${repo}:${path}`)),
  );
  if (rewritten.length > 0)
    workspace.host.warn(`the check of ${task.id} changed tracked files: ${someOf(rewritten, 20)}`);
  site.record({ type: "check", passed });
  const result = { command, commits: tips, passed, output: passed ? output : `${output}\n(it ${exit})`.trim() };
  return addCheck(stateOf(workspace), task.number, result);
}
