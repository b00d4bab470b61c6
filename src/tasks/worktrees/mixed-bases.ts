// A task's commits carry the whole history of its base. So work passes to a task with another base only through
// that base, never as an input.

import { resolveCommit, workMissingFrom } from "../../base/git/index.ts";
import { type Advice, AuwaiError, advise, offer, type Step } from "../../base/index.ts";
import type { Workspace } from "../../workspace/index.ts";
import { lineage, reachableFrom, type Task, type TaskGraph } from "../graph/index.ts";
import { baseName, freshBaseTip } from "./base.ts";
import { allInputs } from "./inputs.ts";
import { locatedWorktrees, onBaseOf, reposOf } from "./repos.ts";
import { worktreesOf } from "./worktree-store.ts";

/** Naming a repository's own base is the same as naming none. */
function sharesBase(workspace: Workspace, task: Task, input: Task): boolean {
  if (task.base === input.base) return true;
  return reposOf(workspace, input).every(({ base }) => (task.base ?? base) === (input.base ?? base));
}

/** One that has been merged, or has changed nothing, hands on no commits. */
function clashes(workspace: Workspace, task: Task, input: Task): boolean {
  if (sharesBase(workspace, task, input)) return false;
  if (input.status !== "complete") return true;
  return input.mergedAt === null && worktreesOf(workspace, input).some(({ approvedFiles }) => approvedFiles.length > 0);
}

function toSameBase(graph: TaskGraph, task: Task, input: Task): Step {
  return offer("task.update", { id: (lineage(graph, task).at(-1) ?? task).id, base: input.base ?? "" });
}

function describeBase({ base }: Task): string {
  return base === null ? "the repositories' own base" : `the base ${base}`;
}

function clash(task: Task, input: Task, remedy: Advice): AuwaiError {
  const message = `a task on ${describeBase(task)} cannot take the work of ${input.id}, which is on ${describeBase(input)}`;
  return new AuwaiError("wrong_base", message, advise`${remedy}, or do without the dependency`);
}

function familyOf(graph: TaskGraph, task: Task): Task[] {
  return [task, ...reachableFrom(task, (each) => graph.children(each))];
}

/** For a task that has just been made or edited, before that is committed. */
export function refuseMixedBases(graph: TaskGraph, task: Task): void {
  const dependencies = familyOf(graph, task).flatMap(({ dependsOn }) => dependsOn.map((number) => graph.get(number)));
  const other = dependencies.find((input) => clashes(graph.workspace, task, input));
  if (other) throw clash(task, other, "give both the same --base");
}

/** Only a warning, or no task of a chain could be the first to change its base. */
export function warnOfDependentsLeftBehind(graph: TaskGraph, task: Task): void {
  for (const input of familyOf(graph, task)) {
    for (const dependent of graph.dependents(input).filter((each) => clashes(graph.workspace, each, input))) {
      const remedy = graph.workspace.host.phrase(toSameBase(graph, dependent, input));
      graph.workspace.host.warn(`${dependent.id} depends on ${input.id}, and now needs the same base: ${remedy}`);
    }
  }
}

/** The inputs whose commits the task takes. Refused unless its base holds the work of all the others. */
export async function inputsOnSameBase(graph: TaskGraph, task: Task): Promise<Task[]> {
  const { workspace } = graph;
  const inputs = allInputs(graph, task);
  const others = inputs.filter((input) => !sharesBase(workspace, task, input));
  for (const input of others) {
    const remedy = advise`give both the same base: ${toSameBase(graph, task, input)}`;
    if (clashes(workspace, task, input)) throw clash(task, input, remedy);
    const names = reposOf(workspace, task).map(({ name }) => name);
    for (const { repo, worktree } of await locatedWorktrees(workspace, input)) {
      if (!worktree.approvedCommit || worktree.approvedFiles.length === 0 || !names.includes(repo.name)) continue;
      const [ours, commit] = [onBaseOf(task, repo), await resolveCommit(repo, worktree.approvedCommit)];
      if (!commit || (await workMissingFrom(repo, await freshBaseTip(workspace, ours), [commit])).length === 0)
        continue;
      throw new AuwaiError(
        "wrong_base",
        `${task.id} needs the work of ${input.id}, which ${baseName(ours)} in ${repo.name} lacks: it was merged into ${baseName(repo)}`,
        `merge ${baseName(repo)} into ${baseName(ours)}, or do without the dependency`,
      );
    }
  }
  return inputs.filter((input) => !others.includes(input));
}
