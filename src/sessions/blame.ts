// When a task's check fails: whether it failed before the task changed anything.

import { AuwaiError } from "../base/errors.ts";
import { commitTree } from "../git/commits.ts";
import { combine } from "../git/merging.ts";
import { foundationOf } from "../tasks/changes.ts";
import type { RepoCommit } from "../tasks/check-checkouts.ts";
import { type Blame, latestCheck, NO_BLAME, type Tips } from "../tasks/checks.ts";
import { lineage, reachableFrom } from "../tasks/graph.ts";
import { allInputs, approvedWork, directInputs } from "../tasks/inputs.ts";
import type { Task } from "../tasks/model.ts";
import { treesKey } from "../tasks/passed-trees.ts";
import { locatedWorktrees } from "../tasks/repos.ts";
import { TaskGraph } from "../tasks/store.ts";
import { worktreesOf } from "../tasks/worktree-store.ts";
import { stateOf } from "../workspace/state.ts";
import { checkCommits, failureOn } from "./commit-checks.ts";
import type { TaskSite } from "./site.ts";

/** For a check that has just failed on `tips`. Where that cannot be found out, the failure is the task's own. */
export function blameFor(site: TaskSite, command: string, tips: Tips): Promise<Blame> {
  return investigate(site, command, tips).catch((error) => {
    if (!(error instanceof AuwaiError) || site.stop.aborted || site.link?.lost) throw error;
    return cannotTell(site, error.message);
  });
}

function cannotTell({ workspace }: TaskSite, why: string): Blame {
  workspace.host.warn(`cannot tell whether the check already failed on the inputs: ${why}`);
  return NO_BLAME;
}

async function investigate(site: TaskSite, command: string, tips: Tips): Promise<Blame> {
  const { workspace } = site;
  const graph = new TaskGraph(workspace);
  const task = graph.get(site.task.number);
  const inputs = nearestWork(graph, task, tips);
  if (inputs.length === 0) return NO_BLAME;

  const [work, before, base]: [RepoCommit[], RepoCommit[], RepoCommit[]] = [[], [], []];
  for (const { repo, worktree } of await locatedWorktrees(workspace, task)) {
    const commit = tips.find((tip) => tip.repo === repo.name)?.commit;
    if (!commit) continue;
    work.push({ repo, commit });
    before.push({ repo, commit: await foundationOf({ repo, worktree }, commit) });
    base.push({ repo, commit: worktree.baseCommit });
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
    const isBelow = lineage(graph, input).some(({ number }) => number === task.number);
    return !isBelow && input.check === task.check && check?.command === command && check.passed;
  };
  const failedOnInputs = inputs.map(({ id }) => id);
  if (!inputs.every(passedAlone)) return { failedOnInputs, inputsAtFault: false };

  // A new checkout lacks what an agent installed by hand, so work that is known to pass must pass in one too.
  const control = await workOf(graph, inputs.slice(0, 1), base);
  if (!control || !(await checkCommits(site, command, control)).passed)
    return cannotTell(site, `it passed for ${failedOnInputs[0]}, but not in a new checkout, which may need a setup`);
  const together = inputs.length > 1 && (await workOf(graph, inputs, base));
  return { failedOnInputs, inputsAtFault: (together && (await fails(together))) || !(await fails(base)) };
}

/** Its inputs that changed files. In place of one that changed none, that one's inputs. */
function nearestWork(graph: TaskGraph, task: Task, tips: Tips): Task[] {
  const hasWork = (input: Task): boolean =>
    worktreesOf(graph.workspace, input).some(
      ({ repo, approvedFiles }) => approvedFiles.length > 0 && tips.some((tip) => tip.repo === repo),
    );
  return reachableFrom(task, (each) => (each === task || !hasWork(each) ? directInputs(graph, each) : [])).filter(
    hasWork,
  );
}

/** Their approved commits, without what the base has gained since. Undefined if they conflict. */
async function workOf(
  graph: TaskGraph,
  tasks: readonly Task[],
  otherwise: readonly RepoCommit[],
): Promise<RepoCommit[] | undefined> {
  const all = tasks.flatMap((task) => [task, ...allInputs(graph, task)]);
  const commits: RepoCommit[] = [];
  for (const { repo, commit } of otherwise) {
    const [first, ...others] = await approvedWork(graph.workspace, all, repo);
    const combined = first && (await combine(repo, first.commit, others, commitTree));
    if (combined && combined.conflicts.length > 0) return undefined;
    commits.push({ repo, commit: combined?.commit ?? commit });
  }
  return commits;
}
