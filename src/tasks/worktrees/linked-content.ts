// Commits only point to Git LFS content and to the commits of submodules. Those must be where the work is going.
import { existsSync } from "node:fs";
import {
  askGit,
  type GitFolder,
  inside,
  isCheckedOut,
  lfsStoreOf,
  movedSubmodules,
  type Pointer,
  pointersIn,
  pushOmitsLfs,
  usesLfs,
} from "../../base/git/index.ts";
import { AuwaiError, advise, displayPath, offer, shellWord, someOf } from "../../base/index.ts";
import type { Workspace } from "../../workspace/index.ts";
import type { Task } from "../graph/index.ts";
import type { GitRepo } from "./repos.ts";
import { isPresent, worktreesOf } from "./worktree-store.ts";

interface Range {
  repo: GitRepo;
  from: string;
  to: string;
}

/** The Git LFS content that `to` needs beyond `from`, by whether this machine has it. */
export async function lfsContentOf({ repo, from, to }: Range): Promise<Record<"present" | "missing", Pointer[]>> {
  if (!(await usesLfs(repo, to))) return { present: [], missing: [] };
  const [pointers, pathOf] = [await pointersIn(repo, [to], [from]), await lfsStoreOf(repo)];
  const isPresent = ({ oid }: Pointer): boolean => existsSync(pathOf(oid));
  return { present: pointers.filter(isPresent), missing: pointers.filter((each) => !isPresent(each)) };
}

/** `tasks` are the task and its inputs. A merge needs the content in the user's checkout, a proposal on a remote. */
export async function refuseMissingContent(
  workspace: Workspace,
  tasks: readonly Task[],
  doing: "merge" | "propose",
  range: Range,
): Promise<void> {
  const { repo, from, to } = range;
  const refuse = (problem: string, remedy: string): never => {
    const { id } = tasks[0] as Task;
    const hint = advise`${remedy}; or go on without: ${offer(doing === "merge" ? "task.merge" : "task.pr", { id, force: true })}`;
    throw new AuwaiError("missing_content", `cannot ${doing} ${id}: ${problem}`, hint);
  };
  const name = (path: string): string => displayPath(`${repo.name}:${path}`);
  const { missing } = await lfsContentOf(range);
  if (missing.length > 0) {
    const files = someOf([...new Set(missing.map(({ path }) => name(path)))], 20);
    refuse(
      `this machine lacks the Git LFS content of ${files}`,
      `get it with git -C ${shellWord(repo.path)} lfs fetch --all, or have the files added again`,
    );
  }

  const worktrees = tasks
    .flatMap((task) => worktreesOf(workspace, task))
    .filter((each) => each.repo === repo.name && isPresent(each));
  for (const { path, commit } of await movedSubmodules(repo, from, to)) {
    const users = inside(repo, path);
    const clones = worktrees.map((worktree) => inside(worktree, path));
    if (await isOnRef(users, commit, doing === "merge" ? "refs" : "refs/remotes")) continue;
    // A task's clone of a submodule takes the user's own branches for those of its remote.
    const isOnlyUsers = await isOnRef(users, commit, "refs/heads");
    const pushed = await Promise.all(clones.map((clone) => isOnRef(clone, commit, "refs/remotes")));
    if (pushed.includes(true) && !isOnlyUsers) continue;
    refuse(
      `the submodule ${name(path)} is at ${commit.slice(0, 8)}, which is not known to be on its remote`,
      `push that commit from the submodule that has it, or if it is pushed: git -C ${shellWord(users.path)} fetch`,
    );
  }
}

async function isOnRef(clone: GitFolder, commit: string, refs: string): Promise<boolean> {
  return (
    isCheckedOut(clone) && Boolean(await askGit(clone, ["for-each-ref", "--count=1", `--contains=${commit}`, refs]))
  );
}

/** The shell line that publishes a branch with all that it points to, or fails. */
export async function pushCommand({ repo, from, to }: Range, remote: string, branch: string): Promise<string> {
  const checksSubmodules = (await movedSubmodules(repo, from, to)).length > 0 ? ["--recurse-submodules=check"] : [];
  const steps = [...((await pushOmitsLfs(repo, to)) ? [["lfs", "push"]] : []), ["push", ...checksSubmodules]];
  return steps.map((step) => ["git", "-C", repo.path, ...step, remote, branch].map(shellWord).join(" ")).join(" && ");
}
