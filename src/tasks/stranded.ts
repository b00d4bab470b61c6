// Work in a worktree that the task's branch cannot carry. A check sees it, but no dependent and no base would.
import { join } from "node:path";
import { AuwaiError } from "../base/errors.ts";
import { displayPath, someOf } from "../base/text.ts";
import { askGit } from "../git/run.ts";
import { isUntracked, pendingChanges } from "../git/status.ts";
import { checkedOutSubmodules, hasOwnCommits, inside, nestedRepositories } from "../git/submodules.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { byproductsOf } from "./byproducts.ts";
import type { Task } from "./model.ts";
import { type Located, locatedWorktrees } from "./repos.ts";
import { isPresent } from "./worktree-store.ts";

async function strandedIn({ repo, worktree }: Located): Promise<string[]> {
  const byproducts = byproductsOf(worktree);
  const submodules = await checkedOutSubmodules(worktree);
  const name = (path: string): string => displayPath(`${repo.name}:${path}`);
  const stranded = (await nestedRepositories(worktree))
    .filter((path) => !submodules.includes(path) && !byproducts.covers(path))
    .map((path) => `the nested repository ${name(path)}`);
  for (const path of submodules) {
    const changes = await pendingChanges(inside(worktree, path), "moved");
    if (changes.some((change) => !(isUntracked(change) && byproducts.covers(join(path, change.path)))))
      stranded.push(`uncommitted changes in the submodule ${name(path)}`);
    const given = await askGit(worktree, ["rev-parse", "--verify", "--quiet", `${worktree.startCommit}:${path}`]);
    if (await hasOwnCommits(inside(worktree, path), inside(repo, path), given))
      stranded.push(`unpushed commits in the submodule ${name(path)}`);
  }
  return stranded;
}

function describe({ id }: Task, stranded: readonly string[]): string {
  return `${id} has work that its branch cannot carry: ${someOf(stranded, 20)}`;
}

export async function warnIfStranded(workspace: Workspace, task: Task, located: Located): Promise<void> {
  const stranded = await strandedIn(located);
  if (stranded.length > 0) workspace.host.warn(describe(task, stranded));
}

/** For worktrees whose leftovers were just committed, which shows that they are sound. */
export async function refuseIfStranded(workspace: Workspace, task: Task): Promise<void> {
  const located = (await locatedWorktrees(workspace, task)).filter(({ worktree }) => isPresent(worktree));
  const stranded = (await Promise.all(located.map((each) => strandedIn(each)))).flat();
  if (stranded.length === 0) return;
  throw new AuwaiError(
    "refused",
    describe(task, stranded),
    `in a submodule, commit and push; move a nested repository's .git away, and git rm --cached its folder if that was added; or approve it anyway: auwai task complete ${task.id} --force`,
  );
}
