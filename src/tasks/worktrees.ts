// A task's worktrees: one in each of its repositories, all on one branch name.
import { join } from "node:path";
import { AuwaiError } from "../base/errors.ts";
import { canonical, isFolder, makeIgnoredFolder } from "../base/files.ts";
import { shellWord } from "../base/text.ts";
import { branchTip, checkoutRoot, currentBranch, resolveCommit } from "../git/refs.ts";
import type { GitFolder } from "../git/run.ts";
import { addWorktree, commitAll, removeWorktree } from "../git/worktrees.ts";
import { syncRepo } from "../workspace/members.ts";
import { commandFor, type Member } from "../workspace/scope.ts";
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { reserveBranch } from "./branches.ts";
import { lineage } from "./graph.ts";
import type { Task } from "./model.ts";
import {
  insertWorktree,
  readWorktrees,
  removeWorktreeRecord,
  saveNames,
  TaskGraph,
  type WorktreeRecord,
} from "./store.ts";

export interface Worktree extends GitFolder, WorktreeRecord {}

/** Takes back one step of a start that could not go through. */
export type Undo = () => void | Promise<void>;

export function taskFolder(workspace: Workspace, task: Task): string {
  makeIgnoredFolder(join(workspace.target, "worktrees"));
  return join(workspace.target, "worktrees", task.id);
}

export function worktreesOf(workspace: Workspace, task: Task): Worktree[] {
  return readWorktrees(stateOf(workspace), task.number).map((record) => ({ ...record, env: workspace.host.env }));
}

/** Makes the worktrees that the task lacks, and adds to `undo` what takes each away again. */
export async function ensureWorktrees(
  workspace: Workspace,
  task: Task,
  repos: readonly Member[],
  undo: Undo[],
): Promise<void> {
  const db = stateOf(workspace);
  for (const repo of repos) await refuseIfNotGit(workspace, repo);
  const branch = await reserveBranch(workspace, task);
  undo.push(() => saveNames(db, task.number, { stem: task.stem, branch: task.branch }));

  const known = worktreesOf(workspace, task);
  for (const repo of repos) {
    const record = known.find((each) => each.repo === repo.name);
    const path = record?.path ?? join(taskFolder(workspace, task), repo.name);
    // The branch may be there already, from a start that was killed or a worktree that was deleted by hand.
    const existingTip = await branchTip(repo, branch);
    const baseCommit = existingTip ?? (await startingCommit(workspace, task, repo));
    if (!isFolder(path)) {
      await addWorktree(repo, path, branch, existingTip ? undefined : baseCommit);
      if (!existingTip) undo.push(() => removeWorktree(repo, path, branch));
    }
    if (record) continue;
    insertWorktree(db, { task: task.number, repo: repo.name, path, baseCommit, approvedCommit: null });
    undo.push(() => removeWorktreeRecord(db, task.number, repo.name));
  }
  saveNames(db, task.number, { branch });
}

async function refuseIfNotGit(workspace: Workspace, repo: Member): Promise<void> {
  if (await checkoutRoot(repo)) return;
  const hint = `run git init there, or let agents work in place: ${commandFor(workspace, "update", "--no-worktrees")}`;
  throw new AuwaiError("refused", `${repo.name} is not a git repository, so it can have no worktree`, hint);
}

/** The tip of the nearest ancestor's branch, or else of the base. */
async function startingCommit(workspace: Workspace, task: Task, repo: Member): Promise<string> {
  for (const { branch } of lineage(new TaskGraph(workspace), task).slice(1)) {
    const tip = branch && (await branchTip(repo, branch));
    if (tip) return tip;
  }
  const { problem } = await syncRepo(workspace, repo);
  if (problem)
    workspace.host.warn(`${repo.name} could not be updated, so ${task.id} starts from the last fetch: ${problem}`);
  const tip = await baseTip(repo);
  if (tip) return tip;
  const hint = `make a first commit there, or correct "base" in ${join(workspace.folder, "manifest.json")}`;
  throw new AuwaiError("refused", `${repo.name} has no commit on ${repo.base ?? "HEAD"} to start from`, hint);
}

export function baseTip(repo: Member): Promise<string | undefined> {
  return repo.base === undefined ? resolveCommit(repo, "HEAD") : branchTip(repo, repo.base);
}

/** Commits what was left uncommitted in each worktree, and returns each repository's tip. */
export async function commitLeftovers(
  workspace: Workspace,
  { number }: Task,
  message: string,
): Promise<Map<string, string>> {
  const tips = new Map<string, string>();
  // Read anew: the branch is renamed when the task is allowed children, even while it works.
  const task = new TaskGraph(workspace).get(number);
  for (const worktree of worktreesOf(workspace, task)) {
    await refuseIfAstray(task, worktree);
    await commitAll(worktree, message);
    tips.set(worktree.repo, (await resolveCommit(worktree, "HEAD")) as string);
  }
  return tips;
}

/** Without its .git file, git would take a worktree for part of whatever checkout lies above it. */
async function refuseIfAstray(task: Task, worktree: Worktree): Promise<void> {
  const root = isFolder(worktree.path) ? await checkoutRoot(worktree) : undefined;
  if (root === undefined || canonical(root) !== canonical(worktree.path)) {
    const hint = `move aside what is left of it; auwai task start ${task.id} makes it again from its branch`;
    throw new AuwaiError("refused", `${worktree.path} is no longer a git worktree`, hint);
  }
  const branch = await currentBranch(worktree);
  if (branch === task.branch) return;
  throw new AuwaiError(
    "refused",
    `${worktree.path} is on ${branch ?? "a detached HEAD"}, not on ${task.branch}`,
    `bring over what you want to keep, then: git -C ${shellWord(worktree.path)} switch ${task.branch}`,
  );
}
