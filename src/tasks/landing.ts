// Landing a task on the base branches. Git has no transaction across repositories, so the order stands in
// for one: compute every merge, check that every branch can move, record the intent, and only then advance.

import { join } from "node:path";
import { AuwaiError, toAuwaiError } from "../base/errors.ts";
import { withLock } from "../base/lock.ts";
import { shellWord } from "../base/text.ts";
import { type Advance, advanceBranch, obstacleTo } from "../git/advancing.ts";
import { changedPaths } from "../git/diffs.ts";
import { type Conflict, combine } from "../git/merging.ts";
import { remoteOf } from "../git/remotes.ts";
import { squash } from "../git/squashes.ts";
import { obtainRepo } from "../workspace/members.ts";
import { commandFor } from "../workspace/scope.ts";
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { baseBranch, freshBaseTip } from "./base.ts";
import { allInputs, approvedWork, describeConflicts } from "./inputs.ts";
import { dropIntent, readIntent, recordIntent } from "./landing-store.ts";
import { transition, wayForward, withTask } from "./lifecycle.ts";
import { describeStatus, type Task } from "./model.ts";
import { refuseIfOutdated } from "./outdated.ts";
import { type GitRepo, gitRepos, repoForWorktree } from "./repos.ts";
import { warnOfLaterEdits } from "./review.ts";
import { changeTasks, saveTask, type TaskGraph } from "./store.ts";
import { stowawaysIn } from "./stowaways.ts";
import { approvedCommits, saveWorktree, worktreesOf } from "./worktree-store.ts";

export interface Landed extends Advance {
  repo: string;
  path: string;
  /** The command that publishes the branch. Null when the repository has no remote. */
  push: string | null;
}

export interface Landing {
  squash: boolean;
  /** The task, and those of its inputs that had not landed before. */
  tasks: string[];
  /** `from` equals `to` where the base had all of the work already. */
  repos: Landed[];
}

export interface LandingRequest {
  squash?: boolean | undefined;
  /** Even with commits that nobody approves of now. */
  force?: boolean | undefined;
}

interface Step extends Advance {
  repo: GitRepo;
  conflicts: Conflict[];
  stowaways: string[];
}

export function landTask(workspace: Workspace, found: Task, request: LandingRequest): Promise<Landing> {
  const db = stateOf(workspace);
  const land = async (task: Task, graph: TaskGraph): Promise<Landing> => {
    refuseIfUnfit(graph, task);
    const inputs = allInputs(graph, task);
    const fresh = [task, ...inputs.filter(({ mergedAt }) => mergedAt === null)];
    // A merge that was cut off ends the way it began.
    const earlier = readIntent(db, task.number);
    const asSquash = earlier[0]?.squash ?? request.squash ?? false;

    const planned = await planLanding(graph, task, inputs, asSquash ? squashMessage(task, fresh) : undefined);
    const moves = planned.filter(({ from, to }) => from !== to);
    if (!request.force && earlier.length === 0) refuseStowaways(task, moves);
    await refuseIfBlocked(task, moves);
    await warnOfLaterEdits(workspace, task);
    const steps = planned.map((step) => {
      const done = earlier.find(({ repo }) => repo === step.repo.name && step.from === step.to);
      return done ? { ...step, from: done.from, to: done.to } : step;
    });
    changeTasks(workspace, (current) => {
      refuseIfUnfit(current, current.get(task.number));
      const intent = steps.map(({ repo, from, to }) => ({ repo: repo.name, from, to, squash: asSquash }));
      recordIntent(db, task.number, intent);
    });
    for (const move of moves) await advanceBranch(move.repo, move).catch((error) => cutOff(task, move, error));
    markLanded(workspace, task, fresh, steps);
    return { squash: asSquash, tasks: fresh.map(({ id }) => id), repos: await Promise.all(steps.map(describeStep)) };
  };
  return withLock(join(workspace.folder, "locks", "landing"), () => withTask(workspace, found, land));
}

function refuseIfUnfit(graph: TaskGraph, task: Task): void {
  const { id, status } = task;
  if (status !== "complete") {
    throw new AuwaiError("refused", `cannot merge ${id}: it is ${describeStatus(task)}`, wayForward(task));
  }
  refuseIfOutdated(graph, task, "merge");
  // It may have been given a dependency since it was completed.
  transition(graph, task, "complete");
}

async function planLanding(
  graph: TaskGraph,
  task: Task,
  inputs: readonly Task[],
  squashAs: string | undefined,
): Promise<Step[]> {
  const { workspace } = graph;
  refuseIfRepoIsGone(workspace, [task, ...inputs]);
  const members = workspace.repos.filter(({ name }) => {
    const approved = approvedCommits(stateOf(workspace), name);
    return [task, ...inputs].some(({ number }) => approved.has(number));
  });
  if (members.length === 0) {
    const hint = "work that was done in place is yours to commit";
    throw new AuwaiError("refused", `neither ${task.id} nor any of its inputs has a branch to merge`, hint);
  }
  for (const member of members) await obtainRepo(workspace, member);
  const repos = await gitRepos(workspace);

  const steps: Step[] = [];
  for (const member of members) {
    const repo = repoForWorktree(workspace, repos, member);
    const branch = await baseBranch(workspace, repo);
    const from = await freshBaseTip(workspace, repo);
    const { commit, conflicts } = await combine(repo, from, await approvedWork(workspace, [task, ...inputs], repo));
    const canSquash = squashAs !== undefined && conflicts.length === 0;
    steps.push({
      repo,
      branch,
      from,
      to: canSquash ? await squashed(repo, from, commit, squashAs) : commit,
      conflicts,
      stowaways: await stowawaysIn(graph, [task, ...inputs], repo, from, commit),
    });
  }
  return steps;
}

function refuseIfRepoIsGone(workspace: Workspace, tasks: readonly Task[]): void {
  for (const task of tasks.filter(({ mergedAt }) => mergedAt === null)) {
    for (const { repo, approvedFiles } of worktreesOf(workspace, task)) {
      if (approvedFiles.length === 0 || workspace.repos.some(({ name }) => name === repo)) continue;
      const message = `${task.id} has work in ${repo}, which is no longer in the workspace`;
      throw new AuwaiError("refused", message, commandFor(workspace, "add", "PATH", "--name", repo));
    }
  }
}

function refuseStowaways({ id }: Task, moves: readonly Step[]): void {
  const stowaways = moves.flatMap((move) => move.stowaways);
  if (stowaways.length === 0) return;
  throw new AuwaiError(
    "refused",
    `cannot merge ${id}, which would bring along what no review covers: ${stowaways.join("; ")}`,
    `merge a task that holds the new version, or redo this one; to land it as it is: auwai task merge ${id} --force`,
  );
}

/** Commits that change no file in the end give no squash. */
async function squashed(repo: GitRepo, from: string, commit: string, message: string): Promise<string> {
  return (await changedPaths(repo, from, commit)).length === 0 ? from : squash(repo, from, commit, message);
}

function squashMessage({ id, title }: Task, tasks: readonly Task[]): string {
  const inputs = tasks.filter((each) => each.id !== id).map((each) => `- ${each.id}: ${each.title}`);
  return [title, inputs.length > 0 && `With:\n${inputs.join("\n")}`, `Auwai-Task: ${id}`].filter(Boolean).join("\n\n");
}

async function refuseIfBlocked({ id }: Task, moves: readonly Step[]): Promise<void> {
  const conflicts = moves.flatMap(({ repo, conflicts }) => describeConflicts(repo.name, conflicts));
  if (conflicts.length > 0) {
    throw new AuwaiError(
      "refused",
      `cannot merge ${id}: the base conflicts with ${conflicts.join("; ")}`,
      `let its agent resolve that: auwai task reject ${id}, then auwai task start ${id} --resolve`,
    );
  }
  for (const move of moves) {
    const obstacle = await obstacleTo(move.repo, move);
    if (!obstacle) continue;
    const hint = `${obstacle.remedy}, then run auwai task merge ${id} again`;
    throw new AuwaiError("refused", `cannot merge ${id} into ${move.repo.name}: ${obstacle.problem}`, hint);
  }
}

function cutOff({ id }: Task, { repo }: Step, cause: unknown): never {
  const message = `the merge of ${id} stopped at ${repo.name}: ${toAuwaiError(cause).message}`;
  throw new AuwaiError("failed", message, `finish it: auwai task merge ${id}`, { cause });
}

function markLanded(workspace: Workspace, { number }: Task, tasks: readonly Task[], steps: readonly Step[]): void {
  changeTasks(workspace, (graph, db) => {
    dropIntent(db, number);
    for (const task of tasks.map((each) => graph.get(each.number))) {
      if (task.status !== "complete" || task.mergedAt !== null) continue;
      saveTask(db, task.number, { mergedAt: new Date().toISOString() });
      for (const worktree of worktreesOf(workspace, task)) {
        const landedOn = steps.find(({ repo }) => repo.name === worktree.repo)?.from ?? null;
        saveWorktree(workspace, worktree, { landedOn });
      }
    }
  });
}

async function describeStep({ repo, branch, from, to }: Step): Promise<Landed> {
  const remote = await remoteOf(repo, branch);
  const push = remote ? ["git", "-C", repo.path, "push", remote, branch].map(shellWord).join(" ") : null;
  return { repo: repo.name, path: repo.path, branch, from, to, push };
}
