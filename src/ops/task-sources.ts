// The source as a caller sees it: inside a task, that task's worktrees stand in for the user's checkouts.
import { join } from "node:path";
import { canonical, isFolder, isInside } from "../base/files.ts";
import { linkedGitFolder, prefixInCheckout } from "../git/files.ts";
import type { Checkout } from "../repo/indexer.ts";
import { parseTaskId } from "../tasks/model.ts";
import { worktreePaths } from "../tasks/worktree-store.ts";
import { overlaySources, type Sources } from "../workspace/sources.ts";
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { isWorkspace } from "./subjects.ts";

export async function asCallerSees(sources: Sources): Promise<Sources> {
  const { scope } = sources;
  const checkouts = new Map<string, Checkout>();
  for (const { repo, path } of isWorkspace(scope) ? callersWorktrees(scope) : []) {
    const member = scope.repos.find(({ name }) => name === repo);
    const gitFolder = linkedGitFolder(path);
    if (!member) continue;
    // A repository that is a subfolder of a checkout is the same subfolder of its worktree.
    const top = join(path, prefixInCheckout(member.path));
    // Git removes that folder with the worktree, so an overlay never outlives its task's work.
    if (gitFolder && isFolder(top)) checkouts.set(repo, { path: canonical(top), folder: join(gitFolder, "auwai") });
    else scope.host.warn(`the task's worktree at ${path} is missing or damaged, so ${repo} is shown without its edits`);
  }
  return checkouts.size === 0 ? sources : overlaySources(sources, checkouts);
}

/** Those of the task that AUWAI_TASK names, or else of the one whose folder the caller is in. */
function callersWorktrees(workspace: Workspace): ReturnType<typeof worktreePaths> {
  const { host, manifest } = workspace;
  const named = parseTaskId(host.env.AUWAI_TASK ?? "");
  if (named?.prefix === manifest.taskPrefix) return worktreePaths(stateOf(workspace), named.number);
  const cwd = canonical(host.cwd);
  const all = worktreePaths(stateOf(workspace));
  const around = all.find(({ path }) => isInside(join(path, ".."), cwd));
  return all.filter(({ task }) => task === around?.task);
}
