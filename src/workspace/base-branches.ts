// Whether a repository has the branch that is to be a base, and changing a repository's base.

import { followOrigin, git, listBranches, locateRepository, offline, resolveCommit } from "../base/git/index.ts";
import { AuwaiError, closest, isFolder, shellWord, withGuesses } from "../base/index.ts";
import type { RepoEntry } from "./manifest.ts";
import { originOf, syncRepo } from "./members.ts";
import type { Member, Scope } from "./scope.ts";

/** A clone of ours takes the branch from its remote. */
export async function hasBranch(scope: Scope, repo: Member, branch: string): Promise<boolean> {
  const isThere = async (): Promise<boolean> => (await branchesOf(repo)).includes(branch);
  if (await isThere()) return true;
  if (repo.url === undefined) return false;
  await syncRepo(scope, repo);
  await followOrigin(repo, branch);
  return isThere();
}

async function branchesOf(repo: Member): Promise<string[]> {
  return (await locateRepository(repo)) ? listBranches(offline(repo)) : [];
}

export async function noSuchBranch(repo: Member, branch: string): Promise<AuwaiError> {
  const start = (await resolveCommit(offline(repo), `refs/remotes/origin/${branch}`)) ? [`origin/${branch}`] : [];
  const make = ["git", "-C", repo.path, "branch", branch, ...start].map(shellWord).join(" ");
  const hint = withGuesses(closest(branch, await branchesOf(repo)), `to make it: ${make}`);
  return new AuwaiError("no_branch", `${repo.name} has no branch named "${branch}"`, hint);
}

/** The clones of ours that exist, among the repositories that are being added. */
function clonesAmong(scope: Scope, added: readonly RepoEntry[]): Member[] {
  return scope.repos.filter((repo) => isFolder(repo.path) && added.some(({ url }) => url && url === originOf(repo)));
}

/** A clone of ours has its base checked out, since that is what is indexed and kept up to date. */
export async function switchClones(scope: Scope, added: readonly RepoEntry[], branch: string): Promise<void> {
  const clones = clonesAmong(scope, added);
  for (const repo of clones) if (!(await hasBranch(scope, repo, branch))) throw await noSuchBranch(repo, branch);
  for (const repo of clones) await git(repo, ["switch", "--quiet", "--no-guess", "--", branch]);
}
