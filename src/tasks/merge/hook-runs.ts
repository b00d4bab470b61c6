// What a repository's commit hooks have yet to accept. Files and messages that they have passed are not shown again.

import {
  changedPaths,
  git,
  type HookName,
  type HookRun,
  type Hooks,
  hooksOf,
  mergeBase,
  resolveCommit,
  splitLines,
} from "../../base/git/index.ts";
import { digest } from "../../base/index.ts";
import { stateOf, type Workspace } from "../../workspace/index.ts";
import type { Task, Tips } from "../graph/index.ts";
import { foundationOf } from "../review/index.ts";
import { baseRef, type GitRepo, hasPassed, locatedWorktrees, recordResult, type Worktree } from "../worktrees/index.ts";
import type { BaseMove } from "./base-moves.ts";

export interface DueHooks extends HookRun {
  repo: GitRepo;
  hooks: Hooks;
  /** They stand for what it accepts by passing. */
  keys: string[];
}

export type DueInWorktree = DueHooks & { worktree: Worktree };

/** For the task's own changes and commits. With `again`, also what has passed. */
export async function hooksDueOnWork(
  workspace: Workspace,
  task: Task,
  tips: Tips,
  again = false,
): Promise<DueInWorktree[]> {
  const due: DueInWorktree[] = [];
  for (const { repo, worktree } of await locatedWorktrees(workspace, task)) {
    const to = tips.find((tip) => tip.repo === repo.name)?.commit;
    if (to === undefined || to === worktree.startCommit) continue;
    const hooks = await hooksOf(repo, to);
    if (hooks.names.length === 0) continue;
    const others = [worktree.startCommit, ...worktree.laterInputs.map(({ commit }) => commit)];
    const fork = await mergeBase(repo, to, baseRef(repo));
    const messages = [to, "--not", ...others, ...(fork ? [fork] : [])];
    const names = hooks.names.filter((name) => name !== "pre-merge-commit");
    const from = await foundationOf({ repo, worktree }, to);
    const run = await unaccepted(workspace, { repo, hooks, names, from, messages }, to, again);
    if (run) due.push({ ...run, worktree });
  }
  return due;
}

/** For all that a base is about to get. */
export async function hooksDueOnMove(
  workspace: Workspace,
  { repo, from, to }: BaseMove,
): Promise<DueHooks | undefined> {
  const hooks = await hooksOf(repo, to);
  const isMerge = hooks.names.includes("pre-merge-commit") && (await resolveCommit(repo, `${to}^2`)) !== undefined;
  const names = hooks.names.filter((name) => isMerge || name !== "pre-merge-commit");
  return unaccepted(workspace, { repo, hooks, names, from, messages: [to, "--not", from] }, to, false);
}

async function unaccepted(
  workspace: Workspace,
  run: Omit<DueHooks, "keys">,
  to: string,
  again: boolean,
): Promise<DueHooks | undefined> {
  const { repo, hooks, from, messages } = run;
  if (run.names.length === 0) return undefined;
  const commits = splitLines(await git(repo, ["rev-list", "--no-merges", ...messages, "--"]));
  const trees = (await changedPaths(repo, from, to)).length > 0 ? [await git(repo, ["rev-parse", `${to}^{tree}`])] : [];
  const keysOf = (name: HookName): string[] =>
    (name.endsWith("-msg") ? commits : trees)
      .map((object) => digest(JSON.stringify([name, repo.name, hooks.version, object]), 40))
      .filter((key) => again || !hasPassed(workspace, key));
  const names = run.names.filter((name) => keysOf(name).length > 0);
  return names.length > 0 ? { ...run, names, keys: names.flatMap(keysOf) } : undefined;
}

export function recordHooks(workspace: Workspace, { keys }: DueHooks, passed: boolean): void {
  stateOf(workspace).transaction(() => {
    for (const key of keys) recordResult(workspace, key, passed);
  });
}

export function describeHooks(due: readonly DueHooks[]): string {
  return `the commit hooks of ${due.map(({ repo }) => repo.name).join(", ")}`;
}
