// A base of a task's own. It is the same in all of the task's repositories, and for all of the tasks below it.

import { branchTip, mergeBase, resolveCommit, workMissingFrom } from "../../base/git/index.ts";
import { AuwaiError, advise, mention, mentionField, offer, offerAgain, someOf } from "../../base/index.ts";
import { hasBranch, noSuchBranch, obtainRepo, offerIn, stateOf, type Workspace } from "../../workspace/index.ts";
import { lineage, reachableFrom, type Task, TaskGraph } from "../graph/index.ts";
import {
  baseName,
  baseRef,
  baseTip,
  locatedWorktrees,
  mergedVersionsOf,
  onBaseOf,
  reposOf,
  unfinishedChanges,
} from "../worktrees/index.ts";

interface Choice {
  base?: string | null | undefined;
  parent?: string | null | undefined;
  dependsOn?: readonly string[] | undefined;
  repos?: string[] | undefined;
}

/** What to store for a new task. Unless one is named, a root takes the base of the tasks that it depends on. */
export async function baseForNewTask(workspace: Workspace, choice: Choice): Promise<string | null> {
  const graph = new TaskGraph(workspace);
  const parent = choice.parent ? graph.find(choice.parent) : undefined;
  if (parent) refuseIfNotParents(graph, parent, choice.base);
  const dependencies = (choice.dependsOn ?? []).map((id) => graph.find(id));
  const model = parent ?? dependencies.find(({ mergedAt }) => mergedAt === null) ?? dependencies[0];
  const base = choice.base === undefined ? (model?.base ?? null) : choice.base;
  if (base !== null) await refuseUnlessUsable(graph, base, [{ repos: choice.repos ?? [] }]);
  return parent ? null : base;
}

/** What to store after an edit, or undefined if the edit has no bearing on the base. This changes nothing. */
export async function baseAfterEdit(graph: TaskGraph, task: Task, edit: Choice): Promise<string | null | undefined> {
  if (edit.base === undefined && edit.parent === undefined && edit.repos === undefined) return undefined;
  const parentId = edit.parent === undefined && task.parent !== null ? graph.idOf(task.parent) : edit.parent;
  const parent = parentId ? graph.find(parentId) : undefined;
  if (parent) refuseIfNotParents(graph, parent, edit.base);
  const base = parent ? parent.base : edit.base === undefined ? task.base : edit.base;
  const below = reachableFrom(task, (each) => graph.children(each));
  if (base !== null) await refuseUnlessUsable(graph, base, [{ repos: edit.repos ?? task.repos }, ...below]);
  if (base !== task.base) for (const each of [task, ...below]) await refuseIfBound(graph.workspace, each, base);
  return parent ? null : base;
}

/** A child starts from its parent's branch and is merged into it. */
function refuseIfNotParents(graph: TaskGraph, parent: Task, base: Choice["base"]): void {
  if (base === undefined || base === parent.base) return;
  const root = lineage(graph, parent).at(-1) ?? parent;
  throw new AuwaiError(
    "wrong_base",
    `a task below ${parent.id} has the base of ${root.id}`,
    advise`leave ${mentionField("base")} out, or change it for all of them: ${mention("task.update", { id: root.id, base: "BRANCH" })}`,
  );
}

/** A repository that lacks the branch does not fall back to its own base, where unfinished work would then land. */
async function refuseUnlessUsable(
  graph: TaskGraph,
  base: string,
  tasks: ReadonlyArray<Pick<Task, "repos">>,
): Promise<void> {
  const { workspace } = graph;
  if (!workspace.manifest.defaults.worktrees) {
    const message = "without worktrees an agent works on whatever is checked out, so a task has no base";
    throw new AuwaiError(
      "wrong_base",
      message,
      advise`leave ${mentionField("base")} out, or: ${offerIn(workspace, "workspace.update", { worktrees: true })}`,
    );
  }
  const [owner] = stateOf(workspace).column<number>("SELECT number FROM tasks WHERE branch = ?", base);
  if (owner !== undefined) {
    const id = graph.idOf(owner);
    throw new AuwaiError(
      "wrong_base",
      `${base} is the branch of ${id}`,
      advise`to build on its work: ${mentionField("dependsOn", [id])}`,
    );
  }
  const members = [
    ...new Map(tasks.flatMap((task) => reposOf(workspace, task)).map((each) => [each.name, each])).values(),
  ];
  const lacking: typeof members = [];
  for (const member of members) {
    await obtainRepo(workspace, member);
    if (!(await hasBranch(workspace, member, base))) lacking.push(member);
  }
  const [first] = lacking;
  if (!first) return;
  const { message, hint } = await noSuchBranch(first, base);
  const having = members.filter((member) => !lacking.includes(member)).map(({ name }) => name);
  const others = lacking.slice(1).map(({ name }) => name);
  throw new AuwaiError(
    "no_branch",
    others.length > 0 ? `${message}; it is missing from ${someOf(others)} too` : message,
    having.length > 0 ? advise`${hint}; or keep the task to those that have it: ${offerAgain({ repo: having })}` : hint,
  );
}

/** A branch holds the commits of the base that it began on, and would carry them to a base that lacks them. */
async function refuseIfBound(workspace: Workspace, task: Task, base: string | null): Promise<void> {
  const { id } = task;
  const change = unfinishedChanges(stateOf(workspace)).get(task.number);
  if (change)
    throw new AuwaiError(
      "half_done",
      `a ${change} of ${id} was cut off`,
      advise`finish it: ${offer(`task.${change}`, { id })}`,
    );
  const merged = mergedVersionsOf(workspace, task);
  for (const { repo, worktree } of await locatedWorktrees(workspace, task)) {
    const next = onBaseOf({ base }, repo);
    const tip = task.branch && (await branchTip(repo, task.branch));
    const fork = (tip && (await mergeBase(repo, tip, baseRef(repo)))) ?? (task.parent === null && worktree.baseCommit);
    const landed = merged.filter((each) => each.repo === repo.name).map(({ approvedCommit }) => approvedCommit);
    const held = await Promise.all([...(fork ? [fork] : []), ...landed].map((each) => resolveCommit(repo, each)));
    const commits = held.filter((each) => each !== undefined);
    if ((await workMissingFrom(repo, await baseTip(workspace, next), commits)).length === 0) continue;
    throw new AuwaiError(
      "wrong_base",
      `${id} holds commits of ${baseName(repo)} in ${repo.name} that ${baseName(next)} lacks`,
      `merge ${baseName(repo)} into ${baseName(next)} first, or make a new task with that base`,
    );
  }
}
