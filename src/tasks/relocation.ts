// Keeps worktrees attached when a workspace or a repository is moved. Git and the records both hold absolute paths.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gitLinkOf } from "../git/files.ts";
import { removeWorktree, repairWorktree } from "../git/worktrees.ts";
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { gitRepos } from "./repos.ts";
import { type WorktreeRecord, worktreePaths } from "./worktree-store.ts";

type Place = Pick<WorktreeRecord, "task" | "repo" | "path">;

/** Those that are no longer where they were recorded, with where they now belong. */
export function movedWorktrees(workspace: Workspace): Array<Place & { to: string }> {
  const home = join(workspace.target, "worktrees");
  const strays = stateOf(workspace).all<Place & { stage: string }>(
    "SELECT task, repo, path, stage FROM worktrees WHERE instr(path, ?) <> 1",
    `${home}/`,
  );
  return strays.flatMap(({ stage, ...place }) => {
    const [was, now] = [dirname(place.path), join(home, basename(dirname(place.path)))];
    return !existsSync(was) && (stage === "removed" || existsSync(now)) ? { ...place, to: join(now, place.repo) } : [];
  });
}

/** Git is told first, so a command that is killed in between is finished by the next. */
export async function followMovedWorktrees(workspace: Workspace): Promise<void> {
  const moved = movedWorktrees(workspace);
  const repos = moved.length > 0 ? await gitRepos(workspace) : [];
  for (const { task, repo: name, path, to } of moved) {
    const repo = repos.find((each) => each.name === name);
    if (repo) await (existsSync(to) ? repairWorktree(repo, to) : removeWorktree(repo, path));
    stateOf(workspace).update("worktrees", { task, repo: name, path }, { path: to });
  }
}

/** Those that still point at where their repository used to be. */
export function detachedWorktrees(workspace: Workspace, task?: number): Place[] {
  return worktreePaths(stateOf(workspace), task).filter(({ path }) => {
    const target = gitLinkOf(path);
    return target !== undefined && !existsSync(target);
  });
}

export async function reattachWorktrees(workspace: Workspace, task?: number): Promise<void> {
  const detached = detachedWorktrees(workspace, task);
  for (const repo of detached.length > 0 ? await gitRepos(workspace) : [])
    for (const { path } of detached.filter((each) => each.repo === repo.name)) await repairWorktree(repo, path);
}
