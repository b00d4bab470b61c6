// The base: the branch that tasks start from and land on.
import { join } from "node:path";
import { AuwaiError } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import { aheadAndBehind, currentBranch, resolveCommit } from "../git/refs.ts";
import { syncRepo } from "../workspace/members.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Task } from "./model.ts";
import { type GitRepo, locatedWorktrees } from "./repos.ts";

/** Where none is recorded, as for a clone of ours, the base is whatever is checked out. */
export function baseRef({ member }: GitRepo): string {
  return member.base === undefined ? "HEAD" : `refs/heads/${member.base}`;
}

export function baseName({ member }: GitRepo): string {
  return member.base ?? "the base";
}

export async function baseBranch(workspace: Workspace, repo: GitRepo): Promise<string> {
  const branch = repo.member.base ?? (await currentBranch(repo));
  if (branch) return branch;
  const hint = `set its "base" in ${join(workspace.folder, "manifest.json")}`;
  throw new AuwaiError("refused", `${repo.name} has no base branch to merge into`, hint);
}

export async function baseTip(workspace: Workspace, repo: GitRepo): Promise<string> {
  const tip = await resolveCommit(repo, baseRef(repo));
  if (tip) return tip;
  const hint = `make a first commit there, or correct "base" in ${join(workspace.folder, "manifest.json")}`;
  throw new AuwaiError("refused", `${repo.name} has no commit on ${baseName(repo)} to work from`, hint);
}

/** The local tip. A clone of ours is updated first; of the user's checkout we only say when it is behind. */
export async function freshBaseTip(workspace: Workspace, repo: GitRepo): Promise<string> {
  const { warn } = workspace.host;
  const { problem } = await syncRepo(workspace, repo.member);
  if (problem) warn(`${repo.name} could not be updated, so its local tip is used: ${problem}`);
  const upstream = `${repo.member.base ?? ""}@{upstream}`;
  const [tip, lag] = await Promise.all([baseTip(workspace, repo), aheadAndBehind(repo, baseRef(repo), upstream)]);
  if (!problem && lag?.behind) {
    warn(
      `${baseName(repo)} in ${repo.name} is ${plural(lag.behind, "commit")} behind its remote; the local tip is used`,
    );
  }
  return tip;
}

export interface Position {
  repo: string;
  /** Where the task's branch began. */
  commit: string;
  /** Commits, against the base as it is now. */
  ahead: number;
  behind: number;
}

export async function positionsOf(workspace: Workspace, task: Task): Promise<Position[]> {
  if (task.branch === null) return [];
  const positions = (await locatedWorktrees(workspace, task)).map(async ({ repo, worktree }) => {
    const counts = await aheadAndBehind(repo, `refs/heads/${task.branch}`, baseRef(repo));
    return counts ? [{ repo: repo.name, commit: worktree.baseCommit, ...counts }] : [];
  });
  return (await Promise.all(positions)).flat();
}
