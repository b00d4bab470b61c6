// Running a repository's commit hooks. They run code that the agent can edit, so they run as a check does.
import { hookScript, returnFromHooks } from "../git/hooks.ts";
import { worktreeHead } from "../git/worktrees.ts";
import { sendHooks } from "../outposts/hooks.ts";
import { moveObjects } from "../outposts/packs.ts";
import { type DueHooks, type DueInWorktree, describeHooks, recordHooks } from "../tasks/hook-runs.ts";
import { TaskGraph } from "../tasks/store.ts";
import { runScript, type ScriptResult, type Site, type TaskSite } from "./site.ts";

export async function scriptFor({ outpost }: Site, due: DueHooks): Promise<string> {
  return hookScript(outpost ? await sendHooks(outpost, due) : due.hooks, due);
}

/** In the task's worktrees, up to the first repository that refuses. */
export async function runHooks(
  site: TaskSite,
  all: readonly DueInWorktree[],
): Promise<ScriptResult & { command: string }> {
  const outputs: string[] = [];
  for (const due of all) {
    const result = await runIn(site, due);
    recordHooks(site.workspace, due, result.passed);
    if (!result.passed) return { ...result, command: describeHooks([due]) };
    outputs.push(result.output);
  }
  return { passed: true, exit: "", output: outputs.join("\n").trim(), command: describeHooks(all) };
}

async function runIn(site: TaskSite, due: DueInWorktree): Promise<ScriptResult> {
  const { workspace, task, outpost } = site;
  const { repo, worktree, from } = due;
  // With inputs that came later, it is a commit that only this machine has computed.
  if (outpost && from !== worktree.startCommit) {
    const objects = { wanted: [from], had: [outpost.sharedState(repo.name)?.head ?? ""] };
    await moveObjects("send", repo, outpost.remote, outpost.cloneOf(repo.name), objects);
  }
  try {
    return await runScript(site, "check", await scriptFor(site, due), worktree.path, describeHooks([due]));
  } finally {
    // A clone's runner does this itself, when it is told that the script has ended.
    const [head, { branch }] = [await worktreeHead(worktree), new TaskGraph(workspace).get(task.number)];
    if (head && branch) await returnFromHooks(worktree, head.gitDir, branch);
  }
}
