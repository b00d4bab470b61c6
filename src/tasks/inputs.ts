// Code follows the graph: a task's branch holds the approved commits of what it waited for.
import { AuwaiError } from "../base/errors.ts";
import { shellWord, someOf } from "../base/text.ts";
import { isAncestor } from "../git/refs.ts";
import { mergeCommit } from "../git/worktrees.ts";
import { stateOf } from "../workspace/state.ts";
import { dependenciesOf } from "./graph.ts";
import type { Task } from "./model.ts";
import { readWorktrees, type TaskGraph } from "./store.ts";
import { worktreesOf } from "./worktrees.ts";

/** Its dependencies, inherited ones too, and its children, where complete. */
export function directInputs(graph: TaskGraph, task: Task): Task[] {
  return [...dependenciesOf(graph, task), ...graph.children(task)].filter(({ status }) => status === "complete");
}

/** An approved commit holds that task's own inputs, so the search goes on only past tasks that have none in `repo`. */
function inputCommits(graph: TaskGraph, task: Task, repo: string): Array<{ input: Task; commit: string }> {
  const found: Array<{ input: Task; commit: string }> = [];
  const queue = new Map(directInputs(graph, task).map((input) => [input.number, input]));
  for (const input of queue.values()) {
    const commit = readWorktrees(stateOf(graph.workspace), input.number).find(
      (each) => each.repo === repo,
    )?.approvedCommit;
    if (commit) found.push({ input, commit });
    else for (const further of directInputs(graph, input)) queue.set(further.number, further);
  }
  return found;
}

/** The worktrees must be clean. */
export async function mergeInputs(graph: TaskGraph, task: Task): Promise<void> {
  for (const worktree of worktreesOf(graph.workspace, task)) {
    for (const { input, commit } of inputCommits(graph, task, worktree.repo)) {
      if (await isAncestor(worktree, commit, "HEAD")) continue;
      const conflicts = await mergeCommit(worktree, commit, `Merge ${input.id}: ${input.title}`);
      if (conflicts.length === 0) continue;
      throw new AuwaiError(
        "refused",
        `the work of ${input.id} conflicts with what ${task.id} has in ${worktree.repo}: ${someOf(conflicts, 20)}`,
        task.branch
          ? `resolve it by hand, then try again: git -C ${shellWord(worktree.path)} merge ${commit}`
          : `make one input depend on the other and redo it: auwai task reject ${input.id} --notes WHY`,
      );
    }
  }
}
