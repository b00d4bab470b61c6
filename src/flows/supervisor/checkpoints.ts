// A fleet's worker may be lost with its disk, so its work is fetched while the agent is still at it.
import { AuwaiError } from "../../base/index.ts";
import { withTask } from "../../tasks/graph/index.ts";
import { fetchWork } from "../remote-clones/index.ts";
import type { TaskExecutionContext } from "./execution-context.ts";

/** Edits that are not committed are fetched this often. */
const EDITS_MS = 30_000;

export async function withCheckpoints<T>(
  { workspace, task, remoteClone }: TaskExecutionContext,
  work: () => Promise<T>,
): Promise<T> {
  if (!remoteClone?.remote.worker) return work();
  const { link } = remoteClone.remote;
  const paths = remoteClone.record.shared.map(([repo]) => remoteClone.cloneOf(repo));
  let seen = await link.call("awaitCommit", { paths, seen: "", timeoutMs: 0 });
  let isOver = false;
  let fetching: Promise<unknown> = Promise.resolve();
  const follow = async (): Promise<void> => {
    while (!isOver) {
      seen = await link.call("awaitCommit", { paths, seen, timeoutMs: EDITS_MS });
      if (isOver) return;
      // What cannot be taken now is dealt with when the turn ends.
      fetching = withTask(workspace, task, () => fetchWork(remoteClone, { inPassing: true })).catch((error) => {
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
