// Getting what is in a worktree onto the task's branch, in whatever state an agent or a reviewer left it.
import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { AuwaiError } from "../base/errors.ts";
import { displayPath, shellWord, someOf } from "../base/text.ts";
import { commitStaged, type Selection, snapshot, stage } from "../git/commits.ts";
import { branchTip, isAncestor } from "../git/refs.ts";
import { git } from "../git/run.ts";
import { type Change, isUnmerged, isUntracked, pendingChanges } from "../git/status.ts";
import { type Head, operationIn, worktreeHead } from "../git/worktrees.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { byproductsOf } from "./byproducts.ts";
import type { Tips } from "./checks.ts";
import type { Task } from "./model.ts";
import { TaskGraph } from "./store.ts";
import { isPresent, saveWorktree, type Worktree, worktreesOf } from "./worktree-store.ts";

/**
 * Commits what is uncommitted in each worktree, except where conflict markers remain: there the files are
 * recorded as its conflicts. Trouble in one worktree is thrown only after the others are safe.
 */
export async function commitLeftovers(workspace: Workspace, { number }: Task, message: string): Promise<Tips> {
  // Read anew: the branch is renamed when the task is allowed children, even while it works.
  const task = new TaskGraph(workspace).get(number);
  const commits = worktreesOf(workspace, task)
    .filter(isPresent)
    .map(async (worktree) => ({ repo: worktree.repo, commit: await commitIn(workspace, task, worktree, message) }));
  await Promise.allSettled(commits);
  return Promise.all(commits);
}

async function commitIn(workspace: Workspace, task: Task, worktree: Worktree, message: string): Promise<string> {
  const head = await headOnBranch(task, worktree);
  const selection = await selectWork(worktree);
  const suspects = new Set([...worktree.conflicts, ...selection.taken.filter(isUnmerged).map(({ path }) => path)]);
  const conflicts = [...suspects].filter((path) => hasMarkers(join(worktree.path, path)));
  if (suspects.size > 0) saveWorktree(workspace, worktree, { conflicts });
  if (conflicts.length > 0 || (selection.taken.length === 0 && !operationIn(head))) return head.commit;
  await stage(worktree, selection);
  await commitStaged(worktree, message);
  return git(worktree, ["rev-parse", "HEAD"]);
}

/** A commit of the worktree as it is now, on no branch. Undefined when there is no sound worktree. */
export async function snapshotOf(task: Task, worktree: Worktree): Promise<string | undefined> {
  const head = isPresent(worktree) ? await worktreeHead(worktree) : undefined;
  return head && head.branch === task.branch ? snapshot(worktree, head, await selectWork(worktree)) : undefined;
}

async function selectWork(worktree: Worktree): Promise<Selection> {
  // Until it is furnished, a submodule may be behind its recorded commit through nobody's doing.
  const changes = await pendingChanges(worktree, worktree.stage === "bare" ? "none" : "moved");
  const copies = new Set(worktree.copies);
  const isByproduct = byproductsOf(worktree);
  const isWithheld = (change: Change): boolean =>
    (isUntracked(change) || change.code.startsWith("A")) &&
    (copies.has(change.path) || (isUntracked(change) && isByproduct(change.path)));
  return { taken: changes.filter((change) => !isWithheld(change)), withheld: changes.filter(isWithheld) };
}

function hasMarkers(path: string): boolean {
  const isFile = lstatSync(path, { throwIfNoEntry: false })?.isFile();
  return isFile === true && /^(?:<{7}|>{7}) /m.test(readFileSync(path, "latin1"));
}

/** The files that still hold conflicts, as `repo:path`. */
export function unresolvedIn(workspace: Workspace, task: Task): string[] {
  return worktreesOf(workspace, task)
    .filter(isPresent)
    .flatMap(({ repo, conflicts }) => conflicts.map((path) => `${repo}:${path}`));
}

export function refuseIfUnresolved(workspace: Workspace, task: Task): void {
  const files = unresolvedIn(workspace, task).map(displayPath);
  if (files.length === 0) return;
  const hint = `edit them in the worktree, or let the agent go on: auwai task start ${task.id}`;
  throw new AuwaiError("refused", `conflict markers remain in ${someOf(files, 20)}`, hint);
}

/** Work that went on from the branch's tip under another name is brought back. Anything else needs a person. */
async function headOnBranch({ id, branch }: Task, worktree: Worktree): Promise<Head> {
  const head = await worktreeHead(worktree);
  if (!head || branch === null) {
    const hint = `move aside what is left of it; auwai task start ${id} makes it again from its branch`;
    throw new AuwaiError("refused", `${worktree.path} is no longer a git worktree`, hint);
  }
  const gitThere = `git -C ${shellWord(worktree.path)}`;
  const operation = operationIn(head);
  if (operation && (operation !== "merge" || head.branch !== branch)) {
    const hint = `finish or abort it: ${gitThere} status`;
    throw new AuwaiError("refused", `${worktree.path} is in the middle of a ${operation}`, hint);
  }
  if (head.branch === branch) return head;

  const tip = await branchTip(worktree, branch);
  if (tip && !(await isAncestor(worktree, tip, head.commit))) {
    throw new AuwaiError(
      "refused",
      `${worktree.path} is on ${head.branch ?? "a detached HEAD"}, which lacks commits of ${branch}`,
      `to keep both: ${gitThere} switch ${branch} && ${gitThere} merge ${head.commit}`,
    );
  }
  await git(worktree, ["switch", "--quiet", "--no-track", "--force-create", branch]);
  return { ...head, branch };
}
