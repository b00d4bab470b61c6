import { askGit, type GitFolder, git } from "./run.ts";

/** The top of the checkout around a folder, if there is one. */
export function checkoutRoot(folder: GitFolder): Promise<string | undefined> {
  return askGit(folder, ["rev-parse", "--show-toplevel"]);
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

export function branchTip(folder: GitFolder, branch: string): Promise<string | undefined> {
  return resolveCommit(folder, `refs/heads/${branch}`);
}

export async function listBranches(folder: GitFolder): Promise<string[]> {
  const names = await git(folder, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"]);
  return names.split("\n").filter((name) => name !== "");
}

export async function isAncestor(folder: GitFolder, commit: string, descendant: string): Promise<boolean> {
  return (await askGit(folder, ["merge-base", "--is-ancestor", commit, descendant])) !== undefined;
}
