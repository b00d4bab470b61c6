// Branch names. Git cannot hold ws/task and ws/task/subtask together, so a task that may have children
// takes ws/task/_self. No title can give that last part: slugs have no underscores.

import { listBranches, renameBranch } from "../../base/git/index.ts";
import { slugify } from "../../base/index.ts";
import type { Workspace } from "../../workspace/index.ts";
import { changeTasks, isStemTaken, lineage, saveNames, type Task } from "../graph/index.ts";
import { type GitRepo, locatedWorktrees } from "./repos.ts";

const MAX_SLUG_LENGTH = 40;

export function branchName({ stem, canDecompose }: Pick<Task, "stem" | "canDecompose">): string {
  return canDecompose ? `${stem}/_self` : `${stem}`;
}

/** Gives the task and its ancestors stems that are free in every repository, and returns its branch's name. */
export async function reserveBranch(workspace: Workspace, task: Task, repos: readonly GitRepo[]): Promise<string> {
  if (task.stem !== null) return branchName(task);
  const branches = (await Promise.all(repos.map(listBranches))).flat();
  // In lower case, since refs are files and some file systems ignore case.
  const existing = branches.map((name) => `${name.toLowerCase()}/`);

  return changeTasks(workspace, (graph, db) => {
    let stem = firstFree(workspace.manifest.slug, 2, (name) => existing.includes(`${name}/`));
    for (const each of lineage(graph, graph.get(task.number)).reverse()) {
      const wanted = `${stem}/${slugify(each.title, MAX_SLUG_LENGTH) || `task-${each.number}`}`;
      stem =
        each.stem ??
        firstFree(
          wanted,
          each.number,
          (name) => isStemTaken(db, name) || existing.some((other) => other.startsWith(`${name}/`)),
        );
      if (each.stem === null) saveNames(db, each.number, { stem });
    }
    return branchName({ ...task, stem });
  });
}

function firstFree(name: string, firstSuffix: number, isTaken: (name: string) => boolean): string {
  let candidate = name;
  for (let suffix = firstSuffix; isTaken(candidate); suffix++) candidate = `${name}-${suffix}`;
  return candidate;
}

/** Renames in every repository and then runs `commit`. If any of that fails, the old name is put back. */
export async function renameBranches(
  workspace: Workspace,
  task: Task,
  from: string,
  to: string,
  commit: () => void,
): Promise<void> {
  const renamed: GitRepo[] = [];
  try {
    for (const { repo } of await locatedWorktrees(workspace, task)) {
      await renameBranch(repo, from, to);
      renamed.push(repo);
    }
    commit();
  } catch (error) {
    for (const repo of renamed) await renameBranch(repo, to, from);
    throw error;
  }
}
