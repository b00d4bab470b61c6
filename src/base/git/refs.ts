import { canonical, isInside } from "../files.ts";
import { askGit, type GitFolder, git, splitLines } from "./run.ts";

/** The top of the checkout around a folder, if there is one. */
export async function checkoutRoot(folder: GitFolder): Promise<string | undefined> {
  const top = await askGit(folder, ["rev-parse", "--show-toplevel"]);
  // A repository's core.worktree can name any folder.
  return top && isInside(canonical(top), canonical(folder.path)) ? top : undefined;
}

export async function isBareRepository(folder: GitFolder): Promise<boolean> {
  return (await askGit(folder, ["rev-parse", "--is-bare-repository"])) === "true";
}

/** Undefined when HEAD is detached, or outside a repository. */
export async function currentBranch(folder: GitFolder): Promise<string | undefined> {
  return (await askGit(folder, ["symbolic-ref", "--quiet", "HEAD"]))?.replace(/^refs\/heads\//, "");
}

export function resolveCommit(folder: GitFolder, revision: string): Promise<string | undefined> {
  return askGit(folder, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
}

/** Those of `commits` that the repository does not have at all. */
export async function unknownCommits(folder: GitFolder, commits: readonly string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  return (
    (await git(folder, ["cat-file", "--batch-check"], `${commits.join("\n")}\n`)).match(/^\S+(?= missing$)/gm) ?? []
  );
}

export function branchTip(folder: GitFolder, branch: string): Promise<string | undefined> {
  return resolveCommit(folder, `refs/heads/${branch}`);
}

export async function listBranches(folder: GitFolder): Promise<string[]> {
  return splitLines(await git(folder, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"]));
}

export async function isAncestor(folder: GitFolder, commit: string, descendant: string): Promise<boolean> {
  return (await askGit(folder, ["merge-base", "--is-ancestor", commit, descendant])) !== undefined;
}

export function mergeBase(folder: GitFolder, one: string, other: string): Promise<string | undefined> {
  return askGit(folder, ["merge-base", one, other]);
}

/** Those of `commits` that are not in the history of `tip`. */
export async function commitsMissingFrom(
  folder: GitFolder,
  tip: string,
  commits: readonly string[],
): Promise<string[]> {
  if (commits.length === 0) return [];
  const beyond = new Set(splitLines(await git(folder, ["rev-list", "--stdin"], [...commits, `^${tip}\n`].join("\n"))));
  return commits.filter((commit) => beyond.has(commit));
}

/** Undefined when either revision does not exist. */
export async function aheadAndBehind(
  folder: GitFolder,
  revision: string,
  other: string,
): Promise<{ ahead: number; behind: number } | undefined> {
  const counts = await askGit(folder, ["rev-list", "--left-right", "--count", `${revision}...${other}`, "--"]);
  const [ahead, behind] = counts?.split("\t").map(Number) ?? [];
  return ahead === undefined || behind === undefined ? undefined : { ahead, behind };
}

/** The commits that `tip` has and `base` lacks. */
export async function commitsBetween(folder: GitFolder, base: string, tip: string): Promise<Set<string>> {
  return new Set(splitLines(await git(folder, ["rev-list", tip, `^${base}`])));
}

/** The receipts of squashes count as branches. */
export async function isOnAnyBranch(folder: GitFolder, commit: string): Promise<boolean> {
  return Boolean(
    await askGit(folder, ["for-each-ref", "--count=1", `--contains=${commit}`, "refs/heads", "refs/auwai"]),
  );
}
