import { existsSync } from "node:fs";
import { join } from "node:path";
import { withLock } from "../base/lock.ts";
import { askGit, type GitFolder, git, gitFailure, splitNul, tryGit } from "./run.ts";

/** Git's own locks fail at once under contention, so changes to a repository's branches and worktrees queue here. */
export async function withRepositoryLock<T>(repository: GitFolder, work: () => Promise<T>): Promise<T> {
  const shared = await git(repository, ["rev-parse", "--path-format=absolute", "--git-common-dir"]);
  return withLock(join(shared, "auwai.lock"), work);
}

/** Checks `branch` out at `path`, first making it at `startCommit` when one is given. Failure leaves nothing behind. */
export function addWorktree(repository: GitFolder, path: string, branch: string, startCommit?: string): Promise<void> {
  return withRepositoryLock(repository, async () => {
    await dropWorktree(repository, path, { onlyIfMissing: true });
    if (startCommit) await git(repository, ["branch", "--no-track", "--", branch, startCommit]);
    const existed = existsSync(path);
    // --lock protects it from a `git worktree prune` run while its disk is away.
    const added = await tryGit(repository, ["worktree", "add", "--quiet", "--lock", "--", path, branch]);
    if (added.status === 0) return;
    if (!existed) await dropWorktree(repository, path);
    if (startCommit) await tryGit(repository, ["branch", "-D", "--", branch]);
    throw gitFailure(repository, added);
  });
}

/** Destroys a worktree and its branch. The caller has made sure that they hold no work. */
export function removeWorktree(repository: GitFolder, path: string, branch: string): Promise<void> {
  return withRepositoryLock(repository, async () => {
    await dropWorktree(repository, path);
    await tryGit(repository, ["branch", "-D", "--", branch]);
  });
}

async function dropWorktree(repository: GitFolder, path: string, { onlyIfMissing = false } = {}): Promise<void> {
  if (onlyIfMissing && existsSync(path)) return;
  await tryGit(repository, ["worktree", "remove", "--force", "--force", "--", path]);
}

export async function renameBranch(repository: GitFolder, from: string, to: string): Promise<void> {
  await withRepositoryLock(repository, () => git(repository, ["branch", "--move", "--", from, to]));
}

/** Every path that no commit holds: changed, untracked or ignored. */
export async function unsavedPaths(worktree: GitFolder): Promise<string[]> {
  const status = await git(worktree, ["status", "--porcelain", "-z", "--no-renames", "--ignored", "-unormal"]);
  return splitNul(status).map((entry) => entry.slice(3));
}

/** Commits all changes, if there are any. */
export async function commitAll(worktree: GitFolder, message: string): Promise<void> {
  await git(worktree, ["add", "--all"]);
  if ((await askGit(worktree, ["diff", "--cached", "--quiet"])) !== undefined) return;
  await git(worktree, [...(await unattended(worktree)), "commit", "--quiet", "--file=-"], message);
}

/** Merges into a clean worktree. On a conflict, leaves it as it was and returns the files. */
export async function mergeCommit(worktree: GitFolder, commit: string, message: string): Promise<string[]> {
  const merge = ["merge", "--quiet", "--ff", "--no-edit", "--no-overwrite-ignore", "-m", message, commit];
  const merged = await tryGit(worktree, [...(await unattended(worktree)), ...merge]);
  if (merged.status === 0) return [];
  const conflicts = splitNul(await git(worktree, ["diff", "--name-only", "-z", "--diff-filter=U"]));
  if (conflicts.length === 0) throw gitFailure(worktree, merged);
  await git(worktree, ["merge", "--abort"]);
  return conflicts;
}

/** Nobody is there to answer a hook or a signing prompt, and a missing identity must not cost the work. */
async function unattended(worktree: GitFolder): Promise<string[]> {
  const hasIdentity =
    (await askGit(worktree, ["-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT"])) !== undefined;
  const identity = hasIdentity ? [] : ["user.name=Auwai", "user.email=auwai@localhost"];
  return ["core.hooksPath=/dev/null", "commit.gpgSign=false", ...identity].flatMap((setting) => ["-c", setting]);
}
