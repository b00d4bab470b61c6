// Work in a worktree that the task's branch cannot carry. A check sees it, but no dependent and no base would.
import { join } from "node:path";
import {
  askGit,
  checkedOutSubmodules,
  hasOwnCommits,
  inside,
  isUntracked,
  nestedRepositories,
  pendingChanges,
} from "../../base/git/index.ts";
import { AuwaiError, advise, displayPath, offer, someOf } from "../../base/index.ts";
import type { Workspace } from "../../workspace/index.ts";
import type { Task } from "../graph/index.ts";
import { byproductsOf, isPresent, type Located, locatedWorktrees } from "../worktrees/index.ts";

async function unmergeableWorkIn({ repo, worktree }: Located): Promise<string[]> {
  const byproducts = byproductsOf(worktree);
  const submodules = await checkedOutSubmodules(worktree);
  const name = (path: string): string => displayPath(`${repo.name}:${path}`);
  const unmergeable = (await nestedRepositories(worktree))
    .filter((path) => !submodules.includes(path) && !byproducts.covers(path))
    .map((path) => `the nested repository ${name(path)}`);
  for (const path of submodules) {
    const changes = await pendingChanges(inside(worktree, path), "moved");
    if (changes.some((change) => !(isUntracked(change) && byproducts.covers(join(path, change.path)))))
      unmergeable.push(`uncommitted changes in the submodule ${name(path)}`);
    const given = await askGit(worktree, ["rev-parse", "--verify", "--quiet", `${worktree.startCommit}:${path}`]);
    if (await hasOwnCommits(inside(worktree, path), inside(repo, path), given))
      unmergeable.push(`unpushed commits in the submodule ${name(path)}`);
  }
  return unmergeable;
}

function describe({ id }: Task, unmergeable: readonly string[]): string {
  return `${id} has work that its branch cannot carry: ${someOf(unmergeable, 20)}`;
}

export async function warnOfUnmergeableWork(workspace: Workspace, task: Task, located: Located): Promise<void> {
  const unmergeable = await unmergeableWorkIn(located);
  if (unmergeable.length > 0) workspace.host.warn(describe(task, unmergeable));
}

/** For worktrees whose uncommitted changes were just committed, which shows that they are sound. */
export async function refuseUnmergeableWork(workspace: Workspace, task: Task): Promise<void> {
  const located = (await locatedWorktrees(workspace, task)).filter(({ worktree }) => isPresent(worktree));
  const unmergeable = (await Promise.all(located.map((each) => unmergeableWorkIn(each)))).flat();
  if (unmergeable.length === 0) return;
  throw new AuwaiError(
    "unmergeable_work",
    describe(task, unmergeable),
    advise`in a submodule, commit and push; move a nested repository's .git away, and git rm --cached its folder if that was added; or approve it anyway: ${offer("task.complete", { id: task.id, force: true })}`,
  );
}
