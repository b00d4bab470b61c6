// Code follows the graph: a task's branch holds the approved commits of all that it waited for.
import { displayPath, someOf } from "../base/text.ts";
import type { Conflict, Source } from "../git/merging.ts";
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { prerequisitesOf, reachableFrom } from "./graph.ts";
import type { Task } from "./model.ts";
import type { TaskGraph } from "./store.ts";
import { approvedCommits } from "./worktree-store.ts";

/** Its dependencies, inherited ones too, and its children, where complete. */
export function directInputs(graph: TaskGraph, task: Task): Task[] {
  return prerequisitesOf(graph, task).filter(({ status }) => status === "complete");
}

/** With the indirect ones, the nearest first. */
export function allInputs(graph: TaskGraph, task: Task): Task[] {
  return reachableFrom(task, (each) => directInputs(graph, each));
}

/** The approved commits that `tasks` have in one repository. */
export function approvedWork(workspace: Workspace, tasks: readonly Task[], repo: string): Source[] {
  const commits = approvedCommits(stateOf(workspace), repo);
  return tasks.flatMap(({ number, id, title }) => {
    const commit = commits.get(number);
    return commit ? { commit, label: `${id} ${JSON.stringify(title)}` } : [];
  });
}

/** One phrase for each source that conflicts, with its files. */
export function describeConflicts(repo: string, conflicts: readonly Conflict[]): string[] {
  return conflicts.map(({ source, files }) => `${source.label} in ${repo}: ${someOf(files.map(displayPath), 20)}`);
}
