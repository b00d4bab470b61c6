// Temporary checkouts, laid out like a task's worktrees, in which a check runs on commits that are on no branch.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { tryLock, withLock } from "../base/lock.ts";
import type { GitFolder } from "../git/run.ts";
import { addWorktree, removeWorktree } from "../git/worktrees.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { prepareForTaskFolder, taskFolder } from "./folders.ts";
import { furnishCheckout } from "./furnishing.ts";
import { parseTaskId, type Task } from "./model.ts";
import { type GitRepo, gitRepos, startSubfolder } from "./repos.ts";

export const CHECK_SUFFIX = ".check";

export interface RepoCommit {
  repo: GitRepo;
  commit: string;
}

export interface CheckCheckout extends GitFolder {
  repo: GitRepo;
  /** The files that were copied from the user's checkout. */
  copies: string[];
}

export interface CheckFolder {
  path: string;
  /** Where an agent would start. */
  cwd: string;
  checkouts: CheckCheckout[];
}

/** `offline` is for checkouts that only pass their files on to another machine. */
export function withCheckFolder<T>(
  workspace: Workspace,
  task: Task,
  commits: readonly RepoCommit[],
  { offline }: { offline: boolean },
  use: (folder: CheckFolder) => Promise<T>,
): Promise<T> {
  const path = taskFolder(workspace, { id: task.id + CHECK_SUFFIX });
  return withLock(lockOf(workspace, task.id), async () => {
    prepareForTaskFolder(workspace, path);
    await removeAbandoned(workspace, dirname(path));
    await remove(workspace, path);
    try {
      const checkouts: CheckCheckout[] = [];
      for (const { repo, commit } of commits) {
        const checkout = { path: join(path, repo.name), env: repo.env };
        await addWorktree(repo, checkout.path, null, commit);
        checkouts.push({ ...checkout, repo, copies: await furnishCheckout(workspace, repo, checkout, { offline }) });
      }
      const [only] = checkouts.length === 1 ? checkouts : [];
      const subfolder = startSubfolder(
        workspace,
        commits.map(({ repo }) => repo.member),
      );
      return await use({ path, cwd: join(only ? join(only.path, only.repo.prefix) : path, subfolder, "."), checkouts });
    } finally {
      await remove(workspace, path);
    }
  });
}

function lockOf({ folder }: Workspace, id: string): string {
  return join(folder, "locks", `check-${id}`);
}

/** Those of checks that were killed. */
async function removeAbandoned(workspace: Workspace, parent: string): Promise<void> {
  for (const name of readdirSync(parent).filter((each) => each.endsWith(CHECK_SUFFIX))) {
    const id = name.slice(0, -CHECK_SUFFIX.length);
    const release = parseTaskId(id)?.prefix === workspace.manifest.taskPrefix && tryLock(lockOf(workspace, id));
    if (release) await remove(workspace, join(parent, name)).finally(release);
  }
}

async function remove(workspace: Workspace, folder: string): Promise<void> {
  if (!existsSync(folder)) return;
  for (const repo of await gitRepos(workspace)) {
    const path = join(folder, repo.name);
    if (!existsSync(path)) continue;
    // The slow part needs no lock.
    rmSync(path, { recursive: true, force: true });
    await removeWorktree(repo, path);
  }
  rmSync(folder, { recursive: true, force: true });
}
