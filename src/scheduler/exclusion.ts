import { join } from "node:path";
import { AuwaiError } from "../base/errors.ts";
import { tryLock } from "../base/lock.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Two runs of one kind would start the same work twice. */
export async function asOnlyRun<T>(workspace: Workspace, kind: "run" | "read", work: () => Promise<T>): Promise<T> {
  const release = tryLock(join(workspace.folder, "locks", `runner-${kind}`));
  if (!release) {
    const message = `${workspace.name} is already being ${kind}`;
    throw new AuwaiError("refused", message, "let that run go on, or interrupt it first");
  }
  try {
    return await work();
  } finally {
    release();
  }
}
