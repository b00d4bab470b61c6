// The source as a caller sees it: inside a task, that task's worktrees stand in for the user's checkouts.
import { callersTask, checkoutsOfTask, overlaySources, type Sources } from "../reading/index/index.ts";
import { isWorkspace } from "../workspace/index.ts";

export async function asCallerSees(sources: Sources): Promise<Sources> {
  const { scope } = sources;
  if (!isWorkspace(scope)) return sources;
  const checkouts = checkoutsOfTask(scope, callersTask(scope), (repo, path) =>
    scope.host.warn(`the task's worktree at ${path} is missing or damaged, so ${repo} is shown without its edits`),
  );
  if (checkouts.length === 0) return sources;
  return overlaySources(sources, new Map(checkouts.map((checkout) => [checkout.repo, checkout])));
}
