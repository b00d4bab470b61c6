// When a task's check fails: whether it failed before the task changed anything.

import { AuwaiError } from "../base/errors.ts";
import { commitTree } from "../git/commits.ts";
import { combine } from "../git/merging.ts";
import { foundationOf } from "../tasks/changes.ts";
import type { RepoCommit } from "../tasks/check-checkouts.ts";
import { type Blame, latestCheck, NO_BLAME, type Tips } from "../tasks/checks.ts";
import { allInputs, approvedWork, directInputs } from "../tasks/inputs.ts";
import type { Task } from "../tasks/model.ts";
import { treesKey } from "../tasks/passed-trees.ts";
import { locatedWorktrees } from "../tasks/repos.ts";
import { TaskGraph } from "../tasks/store.ts";
import { worktreesOf } from "../tasks/worktree-store.ts";
import { stateOf } from "../workspace/state.ts";
import { failureOn } from "./commit-checks.ts";
import type { TaskSite } from "./site.ts";

/** For a check that has just failed on `tips`. Where that cannot be found out, the failure is the task's own. */
export function blameFor(site: TaskSite, command: string, tips: Tips): Promise<Blame> {
  return investigate(site, command, tips).catch((error) => {
    if (!(error instanceof AuwaiError) || site.stop.aborted || site.link?.lost) throw error;
    site.workspace.host.warn(`cannot tell whether the check already failed on the inputs: ${error.message}`);
    return NO_BLAME;
  });
}

async function investigate(site: TaskSite, command: string, tips: Tips): Promise<Blame> {
  const { workspace } = site;
  const graph = new TaskGraph(workspace);
  const task = graph.get(site.task.number);
  const hasWork = (input: Task): boolean =>
    worktreesOf(workspace, input).some(
      ({ repo, approvedFiles }) => approvedFiles.length > 0 && tips.some((tip) => tip.repo === repo),
    );
  const inputs = directInputs(graph, task).filter((input) => [input, ...allInputs(graph, input)].some(hasWork));
  if (inputs.length === 0) return NO_BLAME;

  const [work, before]: [RepoCommit[], RepoCommit[]] = [[], []];
  for (const located of await locatedWorktrees(workspace, task)) {
    const commit = tips.find(({ repo }) => repo === located.repo.name)?.commit;
    if (!commit) continue;
    work.push({ repo: located.repo, commit });
    before.push({ repo: located.repo, commit: await foundationOf(located, commit) });
  }
  const failed = new Set([await treesKey(workspace, command, work)]);
  const fails = async (commits: readonly RepoCommit[]): Promise<boolean> => {
    const key = await treesKey(workspace, command, commits);
    if (!failed.has(key) && (await failureOn(site, command, commits))?.step === "check") failed.add(key);
    return failed.has(key);
  };
  if (!(await fails(before))) return NO_BLAME;

  // A failure may be the very thing that the task is to mend: a test that an input or the base added, a check of its
  // own, or the meeting of a parent's children. Only inputs that each passed this same check are beyond doubt.
  const passedAlone = (input: Task): boolean => {
    const check = latestCheck(stateOf(workspace), input.number);
    return input.parent !== task.number && input.check === task.check && check?.command === command && check.passed;
  };
  const together = inputs.length > 1 && inputs.every(passedAlone) && (await inputsAlone(graph, task, before));
  return { failedOnInputs: inputs.map(({ id }) => id), inputsAtFault: together ? await fails(together) : false };
}

/** Their approved commits, without what the base has gained since. Undefined if they conflict. */
async function inputsAlone(
  graph: TaskGraph,
  task: Task,
  before: readonly RepoCommit[],
): Promise<RepoCommit[] | undefined> {
  const commits: RepoCommit[] = [];
  for (const each of before) {
    const [first, ...others] = await approvedWork(graph.workspace, allInputs(graph, task), each.repo);
    const combined = first && (await combine(each.repo, first.commit, others, commitTree));
    if (combined && combined.conflicts.length > 0) return undefined;
    commits.push({ repo: each.repo, commit: combined?.commit ?? each.commit });
  }
  return commits;
}
