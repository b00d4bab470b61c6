// Work that the records speak of and a repository lacks, as after an import or in a new clone.
// Going on without it would approve and merge a task that holds nothing.

import { branchTip, listBranches, remoteOf, resolveCommit } from "../../base/git/index.ts";
import { AuwaiError, advise, mention, phrase, shellWord, someOf } from "../../base/index.ts";
import { addingRepo, stateOf, type Workspace } from "../../workspace/index.ts";
import type { Task } from "../graph/index.ts";
import { type GitRepo, gitRepos, type Located } from "./repos.ts";
import { type WorktreeRecord, worktreesOf } from "./worktree-store.ts";

/** A start that was killed may have recorded a branch that it never made. */
export function hadBranch({ branch }: Task, { stage }: WorktreeRecord): boolean {
  return branch !== null && stage !== "planned";
}

export async function lacksWork(task: Task, { repo, worktree }: Located): Promise<boolean> {
  if (worktree.approvedCommit) return !(await resolveCommit(repo, worktree.approvedCommit));
  return hadBranch(task, worktree) && !(await branchTip(repo, `${task.branch}`));
}

export async function missingWork({ id, branch, status }: Task, repo: GitRepo): Promise<AuwaiError> {
  const fetch = branch ? `fetch it: ${await fetchCommand(repo, [branch])}` : "fetch it from where it was done";
  const reopen = status === "complete" ? advise`${mention("task.reject", { id })}, then ` : "";
  const hint = advise`${fetch}; or, if it is lost: ${reopen}${mention("task.start", { id, anew: true })}`;
  return new AuwaiError("no_work", `${repo.name} lacks the work of ${id}`, hint);
}

/** For each repository that lacks branches of unmerged tasks. */
export async function missingBranches(workspace: Workspace): Promise<Array<{ problem: string; fetch: string }>> {
  const unmerged = `SELECT branch FROM tasks JOIN worktrees ON task = number
    WHERE repo = ? AND (merged_at IS NULL OR status <> 'complete') AND branch NOT NULL AND stage <> 'planned'`;
  const found = (await gitRepos(workspace)).map(async (repo) => {
    const present = new Set(await listBranches(repo));
    const missing = stateOf(workspace)
      .column<string>(unmerged, repo.name)
      .filter((branch) => !present.has(branch));
    if (missing.length === 0) return [];
    const families = [...new Set(missing.map((branch) => branch.replace(/\/.*/, "/*")))];
    const problem = `${repo.name} lacks the branches of unmerged tasks: ${someOf(missing)}`;
    return [{ problem, fetch: await fetchCommand(repo, missing.length === 1 ? missing : families) }];
  });
  return (await Promise.all(found)).flat();
}

async function fetchCommand(repo: GitRepo, branches: readonly string[]): Promise<string> {
  const remote = (await remoteOf(repo, repo.base ?? "")) ?? "OTHER_CLONE";
  const refs = branches.map((branch) => `refs/heads/${branch}:refs/heads/${branch}`);
  return ["git", "-C", repo.path, "fetch", remote, ...refs].map(shellWord).join(" ");
}

/** Only a warning, since the repository may have left the workspace on purpose. */
export function warnOfWorkLeftOut(workspace: Workspace, task: Task): void {
  for (const { repo } of worktreesOf(workspace, task)) {
    if (workspace.repos.some(({ name }) => name === repo)) continue;
    const remedy = phrase(addingRepo(workspace, repo));
    workspace.host.warn(`the work of ${task.id} in ${repo} is left out, since that is not in the workspace: ${remedy}`);
  }
}
