// Which commits of a task are to be proposed. This looks only at what is on this machine.

import { branchTip, changedPaths, mergeBase } from "../../base/git/index.ts";
import { AuwaiError, mention, someOf } from "../../base/index.ts";
import { describeStatus, refuseIfOutdated, type Task, type TaskGraph, wayForward } from "../../tasks/graph/index.ts";
import { reviewableWork, warnOfLaterEdits } from "../../tasks/review/index.ts";
import { allInputs, baseRef, type GitRepo, worktreesOf } from "../../tasks/worktrees/index.ts";
import { stateOf } from "../../workspace/index.ts";
import { readSent, type Sent } from "./pull-store.ts";

export interface Outgoing {
  repo: GitRepo;
  /** The approved commit, or before approval the tip of the task's branch. */
  commit: string;
  /** Where it leaves the local base, and the files that differ from there. */
  fork: string;
  files: string[];
  /** What it is called on the remote. */
  branch: string;
  sent: Sent | undefined;
}

export async function outgoingWork(graph: TaskGraph, task: Task): Promise<Outgoing[]> {
  const { workspace } = graph;
  const db = stateOf(workspace);
  refuseIfUnfinished(graph, task);
  const inputs = allInputs(graph, task);
  const proposed = inputs.flatMap(({ number }) => readSent(db, number)).filter(({ url }) => url !== null);
  const located = await reviewableWork(workspace, task);

  const outgoing: Outgoing[] = [];
  for (const { repo, worktree } of located) {
    const sent = readSent(db, task.number).find((each) => each.repo === repo.name);
    const branch = sent?.branch ?? task.branch;
    const commit = worktree.approvedCommit ?? (task.branch && (await branchTip(repo, task.branch)));
    const fork = commit && (await mergeBase(repo, commit, worktree.landedOn ?? baseRef(repo)));
    if (!branch || !commit || !fork) continue;
    const files = await changedPaths(repo, fork, commit);
    const isAnInputs = proposed.some((each) => each.repo === repo.name && each.commit === commit);
    if (sent || (files.length > 0 && !isAnInputs)) outgoing.push({ repo, commit, fork, files, branch, sent });
  }
  if (outgoing.length === 0) {
    throw new AuwaiError(
      "nothing_to_do",
      `${task.id} has no branch with changes to propose`,
      mention("task.diff", { id: task.id }),
    );
  }

  await warnOfLaterEdits(workspace, task);
  for (const input of inputs.filter(({ mergedAt }) => mergedAt === null)) {
    const isLeftOut = (repo: string): boolean =>
      ![...located.map(({ worktree }) => worktree), ...proposed].some((each) => each.repo === repo);
    const left = worktreesOf(workspace, input).filter((each) => each.approvedFiles.length > 0 && isLeftOut(each.repo));
    if (left.length === 0) continue;
    const repos = someOf(left.map(({ repo }) => repo));
    workspace.host.warn(`${task.id} has no branch for the work of ${input.id} in ${repos}: auwai task pr ${input.id}`);
  }
  return outgoing;
}

function refuseIfUnfinished(graph: TaskGraph, task: Task): void {
  const { id, status, reason } = task;
  if (status !== "complete" && reason !== "review") {
    throw new AuwaiError("wrong_status", `cannot propose ${id}: it is ${describeStatus(task)}`, wayForward(task));
  }
  refuseIfOutdated(graph, task, "propose");
}
