// A copy of a workspace's folder records the same worktrees as the original, and must leave them alone.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { AuwaiError, ancestors, canonical, isInside, shellWord } from "../../base/index.ts";
import { hasManifest, registrations, stateOf, type Workspace, workspaceFolder } from "../../workspace/index.ts";

/** The root of another workspace whose worktrees this one's records name, if there is one. */
export function originalOf(workspace: Workspace): string | undefined {
  const { host, worktrees, handle, manifest } = workspace;
  const root = canonical(workspace.root);
  // Worktrees inside the workspace are its own. Those in a target outside it belong to whichever of the two is listed.
  const own = handle === workspace.root ? root : dirname(worktrees);
  const paths = stateOf(workspace)
    .all<{ path: string; stage: string }>("SELECT path, stage FROM worktrees WHERE instr(path, ?) <> 1", `${own}/`)
    .flatMap(({ path, stage }) => (stage === "removed" && !existsSync(path) ? [] : path))
    .filter((path) => !isInside(root, canonical(path)));
  if (paths.length === 0) return undefined;
  const listed = registrations(host).filter(({ taskPrefix }) => taskPrefix === manifest.taskPrefix);
  const targets = new Set(paths.map((path) => path.replace(/\/worktrees\/[^/]+\/[^/]+$/, "")));
  const suspects = [...listed.map((each) => each.root), ...[...targets].flatMap((each) => [...ancestors(each)])];
  const recorded = new Set(paths);
  return suspects
    .filter((other) => canonical(other) !== root && hasManifest(other))
    .find((other) =>
      stateOf({ ...workspace, folder: workspaceFolder(other) })
        .column<string>("SELECT path FROM worktrees")
        .some((path) => recorded.has(path)),
    );
}

export function refuseIfCopy(workspace: Workspace): void {
  const original = originalOf(workspace);
  if (original === undefined) return;
  throw new AuwaiError(
    "workspace_copy",
    `${workspace.root} is a copy of the workspace at ${original}, and its tasks' worktrees are that one's`,
    `work there, with --workspace ${shellWord(original)}; this one takes its place only once it is gone`,
  );
}
