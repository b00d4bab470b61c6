// Moving a branch of the user's forward, wherever it is checked out, and with their work left as it is.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { sum } from "../base/collections.ts";
import { freeBytes } from "../base/storage.ts";
import { displayPath, someOf } from "../base/text.ts";
import { changedPaths } from "./diffs.ts";
import { advanceCheckout } from "./merging.ts";
import { unfinishedOperation } from "./operations.ts";
import { type Repository, withRepositoryLock } from "./repository.ts";
import { type GitFolder, git, splitNul } from "./run.ts";
import { isOnlyStaged, isUnmerged, overlapWith, unsavedChanges } from "./status.ts";
import { checkoutOf } from "./worktrees.ts";

const BLOCK_BYTES = 4096;

export interface Advance {
  branch: string;
  from: string;
  to: string;
}

export interface Obstacle {
  problem: string;
  remedy: string;
}

/** What would make `advanceBranch` fail, if anything. It changes nothing. */
export async function obstacleTo(repository: Repository, { branch, from, to }: Advance): Promise<Obstacle | undefined> {
  const checkout = await checkoutOf(repository, branch);
  const lock = [
    join(repository.commonDir, "refs/heads", `${branch}.lock`),
    ...(checkout ? ["index.lock", "HEAD.lock"].map((name) => join(checkout.gitDir, name)) : []),
  ].find(existsSync);
  if (lock)
    return { problem: `git holds the lock ${lock}`, remedy: "wait for git to end, or delete that file if it has" };
  if (!checkout) return undefined;

  const unsaved = await unsavedChanges(checkout, "files");
  const operation = (await unfinishedOperation(checkout, checkout)) ?? (unsaved.some(isUnmerged) && "conflict");
  if (operation) return { problem: `${checkout.path} is in the middle of a ${operation}`, remedy: "finish it" };

  // An advance that was cut off may have staged its files already, and git takes those as they are.
  const unlikeTarget = new Set(
    splitNul(await git(checkout, ["diff-index", "--cached", "--name-only", "-z", to, "--"])),
  );
  const incoming = await changedPaths(repository, from, to);
  const isTouched = overlapWith(incoming);
  // An ignored folder is listed whole, and a new file may well have room in it.
  const holdsIncoming = (folder: string): boolean =>
    incoming.filter(overlapWith([folder])).some((path) => existsSync(join(checkout.path, path)));
  const inTheWay = unsaved
    .filter((change) => !isOnlyStaged(change) || unlikeTarget.has(change.path))
    .map(({ path }) => path)
    .filter((path) => isTouched(path) && (!path.endsWith("/") || holdsIncoming(path)));
  if (inTheWay.length === 0) return lackOfRoom(checkout, to, incoming);
  return {
    problem: `it would overwrite uncommitted work in ${checkout.path}: ${someOf(inTheWay.map(displayPath), 20)}`,
    remedy: "commit, stash or move those files",
  };
}

/** Git does not undo a checkout that a full disk stops, and leaves the user's files half-written. */
async function lackOfRoom(
  checkout: GitFolder,
  commit: string,
  paths: readonly string[],
): Promise<Obstacle | undefined> {
  const names = paths.map((path) => `${commit}:${path}\0`).join("");
  const sizes = (await git(checkout, ["cat-file", "--batch-check=%(objectsize)", "-z"], names)).match(/^\d+$/gm) ?? [];
  if (sum(sizes, (size) => Number(size) + BLOCK_BYTES) < freeBytes(checkout.path)) return undefined;
  return { problem: `the disk that holds ${checkout.path} is too full for the new files`, remedy: "free some space" };
}

/** Fails, with nothing changed, if the branch has gone another way since `from`. */
export async function advanceBranch(repository: Repository, { branch, from, to }: Advance): Promise<void> {
  const checkout = await checkoutOf(repository, branch);
  await withRepositoryLock(repository, async () => {
    if (checkout?.branch === branch) await advanceCheckout(checkout, to);
    else await git(repository, ["update-ref", "-m", "auwai task merge", `refs/heads/${branch}`, to, from]);
  });
}
