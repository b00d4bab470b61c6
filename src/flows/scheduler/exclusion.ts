import { join } from "node:path";
import { AuwaiError, isLocked, tryLock } from "../../base/index.ts";
import type { Workspace } from "../../workspace/index.ts";

type Kind = "run" | "read";

function lockOf({ folder }: Workspace, kind: Kind): string {
  return join(folder, "locks", `runner-${kind}`);
}

export function isBeingRun(workspace: Workspace): boolean {
  return isLocked(lockOf(workspace, "run"));
}

/** Two runs of one kind would start the same work twice. */
export async function asOnlyRun<T>(workspace: Workspace, kind: Kind, work: () => Promise<T>): Promise<T> {
  const release = tryLock(lockOf(workspace, kind));
  if (!release) {
    const message = `${workspace.name} is already being ${kind}`;
    throw new AuwaiError("busy", message, "let that run go on, or interrupt it first");
  }
  try {
    return await work();
  } finally {
    release();
  }
}
