// What must be fetched before a task is started, approved or cleared away.

import { AuwaiError } from "../base/errors.ts";
import { displayPath, someOf } from "../base/text.ts";
import { environmentsOf, withRemote } from "../environments/catalog.ts";
import { Unreachable } from "../environments/environment.ts";
import type { RemoteEnvironment } from "../environments/remote.ts";
import { hasAgent, type Task } from "../tasks/model.ts";
import { locatedWorktrees } from "../tasks/repos.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { fetchWork } from "./fetching.ts";
import { straysThere } from "./left-out.ts";
import { Outpost } from "./outpost.ts";
import { sendWork } from "./sending.ts";
import { forgetOutpost, type OutpostRecord, outpostsOf, placeOf, saveOutpost } from "./store.ts";

// All of these are for a caller that holds the task's lock.

async function visit<T>(
  workspace: Workspace,
  task: Task,
  { env, worker }: OutpostRecord,
  work: (outpost: Outpost) => Promise<T>,
  wake = true,
): Promise<T> {
  const environments = environmentsOf(workspace.host);
  const definition = environments.has(env) ? environments.get(env) : undefined;
  if (!definition || definition.kind === "local")
    throw new Unreachable(`the environment ${env} is gone`, "add it again");
  const open = async (remote: RemoteEnvironment): Promise<T> => work(await Outpost.open(workspace, task, remote));
  return withRemote(workspace.host, definition, open, { wake, worker: worker || null });
}

/** Ends whatever a lost session left running there, then fetches. */
async function collect(outpost: Outpost, everything = false): Promise<void> {
  await outpost.remote.link.call("claim", { folder: outpost.folder, marker: "" });
  for (const trouble of await fetchWork(outpost, { everything })) outpost.workspace.host.warn(trouble);
}

export function aheadOf(workspace: Workspace, task: Task): OutpostRecord[] {
  return outpostsOf(workspace, task).filter(({ standing }) => standing === "ahead");
}

/** The task goes on in `outpost`. What a lost worker may still have for it will go onto a branch of its own. */
export function bypassAllBut({ workspace, task, record }: Outpost): void {
  for (const other of aheadOf(workspace, task))
    if (other.name !== record.name) saveOutpost(workspace, other, { standing: "bypassed" });
}

/** For a task with no agent. `mayBypass` says of an unreachable environment whether the task can go on without it. */
export async function retrieveWork(
  workspace: Workspace,
  task: Task,
  mayBypass: (env: string, cause: Unreachable) => boolean,
): Promise<void> {
  for (const record of aheadOf(workspace, task)) {
    await visit(workspace, task, record, collect).catch((error) => {
      if (!(error instanceof Unreachable)) throw error;
      const missing = `${task.id} may have work in ${placeOf(record)} that has not been fetched`;
      if (!mayBypass(record.env, error))
        throw new Unreachable(
          `${error.message}\n${missing}`,
          `${error.hint}; or go on without that work: auwai task start ${task.id} --env OTHER`,
        );
      saveOutpost(workspace, record, { standing: "bypassed" });
      workspace.host.warn(
        `${error.message}\n${missing}; it is put on a branch of its own when that can be reached again`,
      );
    });
  }
}

/** As much as can be had without disturbing anything there. An environment that cannot be reached is a warning. */
export async function glimpseWork(workspace: Workspace, task: Task, only?: string): Promise<void> {
  for (const record of aheadOf(workspace, task).filter(({ env }) => env === (only ?? env))) {
    const fetch = (outpost: Outpost): Promise<unknown> =>
      hasAgent(task) ? fetchWork(outpost, { inPassing: true }) : collect(outpost);
    await visit(workspace, task, record, fetch, !hasAgent(task)).catch((error) => {
      if (!(error instanceof Unreachable)) throw error;
      workspace.host.warn(`${error.message}\nwork that ${task.id} has there is left out`);
    });
  }
}

/** When a link has just gone: if a new one can be had, it ends what the old one left running, and fetches. */
export async function salvageWork(workspace: Workspace, task: Task): Promise<void> {
  for (const record of aheadOf(workspace, task)) {
    await visit(workspace, task, record, collect, false).catch((error) => {
      if (!(error instanceof Unreachable)) throw error;
    });
  }
}

/** Changes the worktrees of a task whose agent is in the middle of a turn, so that it sees the change wherever it runs. */
export async function inStep<T>(workspace: Workspace, task: Task, change: () => Promise<T>): Promise<T> {
  const [record] = aheadOf(workspace, task);
  if (!record) return change();
  return visit(workspace, task, record, async (outpost) => {
    const [trouble] = await fetchWork(outpost, { inPassing: true });
    if (trouble) throw new AuwaiError("refused", trouble, "put that right, then try again");
    const result = await change();
    await sendWork(outpost);
    return result;
  });
}

export function refuseIfStrandedAfar(workspace: Workspace, task: Task): void {
  const record = outpostsOf(workspace, task).find(
    ({ stranded, standing }) => stranded.length > 0 && standing !== "bypassed",
  );
  if (!record) return;
  throw new AuwaiError(
    "refused",
    `${task.id} has work in ${placeOf(record)} that its branch cannot carry, in ${someOf(record.stranded, 20)}`,
    `have its agent push that, or move it out of the nested repository; or approve it anyway: auwai task complete ${task.id} --force`,
  );
}

/** Fetches all that it holds, then calls `whenEmptied`. Gives, in words, why some of it had to stay. */
export function emptyOutpost(
  workspace: Workspace,
  task: Task,
  record: OutpostRecord,
  whenEmptied?: (outpost: Outpost, repos: string[]) => Promise<void>,
): Promise<string | undefined> {
  return visit(workspace, task, record, async (outpost) => {
    await collect(outpost, true);
    const stranded = [...outpost.record.stranded, ...(await straysThere(outpost)).map(displayPath)];
    if (stranded.length > 0) return `${outpost.folder} in ${placeOf(record)} has work in ${someOf(stranded, 20)}`;
    const names = (await locatedWorktrees(workspace, task)).map(({ repo }) => repo.name);
    const unfetched = outpost.record.shared.flatMap(([repo]) => (names.includes(repo) ? [] : repo));
    if (unfetched.length > 0)
      return `${outpost.folder} in ${placeOf(record)} has a clone of ${someOf(unfetched)}, which is not here to fetch into`;
    await whenEmptied?.(outpost, names);
    return undefined;
  }).catch((error) => {
    if (!(error instanceof AuwaiError)) throw error;
    return unexamined(record, error);
  });
}

export function unexamined(record: OutpostRecord, cause: AuwaiError): string {
  return `its folder ${record.name} in ${placeOf(record)} could not be examined (${cause.message})`;
}

/**
 * Fetches all that `records` hold, and removes them. Gives, in words, those that had to stay. With `force` these are
 * left as they are and forgotten, with a warning.
 */
export async function clearOutposts(
  workspace: Workspace,
  task: Task,
  force: boolean,
  records = outpostsOf(workspace, task),
): Promise<string[]> {
  const kept: string[] = [];
  for (const record of records) {
    const problem = await emptyOutpost(workspace, task, record, ({ remote, folder }, names) =>
      remote.link.call("removeClones", { folder, names }),
    );
    if (problem) kept.push(problem);
    if (force || !problem) forgetOutpost(workspace, record);
    if (problem && force) workspace.host.warn(`${task.id}: ${problem}; it stays there`);
  }
  return kept;
}
