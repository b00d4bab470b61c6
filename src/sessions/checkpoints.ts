// A fleet's worker may be lost with its disk, so its work is fetched while the agent is still at it.
import { AuwaiError } from "../base/errors.ts";
import { fetchWork } from "../outposts/fetching.ts";
import { withTask } from "../tasks/lifecycle.ts";
import type { TaskSite } from "./site.ts";

/** Edits that are not committed are fetched this often. */
const EDITS_MS = 30_000;

export async function withCheckpoints<T>({ workspace, task, outpost }: TaskSite, work: () => Promise<T>): Promise<T> {
  if (!outpost?.remote.worker) return work();
  const { link } = outpost.remote;
  const paths = outpost.record.shared.map(([repo]) => outpost.cloneOf(repo));
  let seen = await link.call("awaitCommit", { paths, seen: "", timeoutMs: 0 });
  let isOver = false;
  let fetching: Promise<unknown> = Promise.resolve();
  const follow = async (): Promise<void> => {
    while (!isOver) {
      seen = await link.call("awaitCommit", { paths, seen, timeoutMs: EDITS_MS });
      if (isOver) return;
      // What cannot be taken now is dealt with when the turn ends.
      fetching = withTask(workspace, task, () => fetchWork(outpost, { inPassing: true })).catch((error) => {
        if (!link.lost && !(error instanceof AuwaiError)) workspace.host.warn(`its work was not fetched: ${error}`);
      });
      await fetching;
    }
  };
  // It ends with the link.
  follow().catch(() => {});
  try {
    return await work();
  } finally {
    isOver = true;
    await fetching;
  }
}
