// Running a repository's commit hooks. They run code that the agent can edit, so they run as a check does.
import { hookScript, returnFromHooks, worktreeHead } from "../../base/git/index.ts";
import { TaskGraph } from "../../tasks/graph/index.ts";
import { type DueHooks, type DueInWorktree, describeHooks, recordHooks } from "../../tasks/merge/index.ts";
import { moveObjects, sendHooks } from "../remote-clones/index.ts";
import { type ExecutionContext, runScript, type ScriptResult, type TaskExecutionContext } from "./execution-context.ts";

export async function scriptFor({ remoteClone }: ExecutionContext, due: DueHooks): Promise<string> {
  return hookScript(remoteClone ? await sendHooks(remoteClone, due) : due.hooks, due);
}

/** In the task's worktrees, up to the first repository that refuses. */
export async function runHooks(
  execution: TaskExecutionContext,
  all: readonly DueInWorktree[],
): Promise<ScriptResult & { command: string }> {
  const outputs: string[] = [];
  for (const due of all) {
    const result = await runIn(execution, due);
    recordHooks(execution.workspace, due, result.passed);
    if (!result.passed) return { ...result, command: describeHooks([due]) };
    outputs.push(result.output);
  }
  return { passed: true, exit: "", output: outputs.join("\n").trim(), command: describeHooks(all) };
}

async function runIn(execution: TaskExecutionContext, due: DueInWorktree): Promise<ScriptResult> {
  const { workspace, task, remoteClone } = execution;
  const { repo, worktree, from } = due;
  // With inputs that came later, it is a commit that only this machine has computed.
  if (remoteClone && from !== worktree.startCommit) {
    const objects = { wanted: [from], had: [remoteClone.sharedState(repo.name)?.head ?? ""] };
    await moveObjects("send", repo, remoteClone.remote, remoteClone.cloneOf(repo.name), objects);
  }
  try {
    return await runScript(execution, "check", await scriptFor(execution, due), worktree.path, describeHooks([due]));
  } finally {
    // A clone's runner does this itself, when it is told that the script has ended.
    const [head, { branch }] = [await worktreeHead(worktree), new TaskGraph(workspace).get(task.number)];
    if (head && branch) await returnFromHooks(worktree, head.gitDir, branch);
  }
}
