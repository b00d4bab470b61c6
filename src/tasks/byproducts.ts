// What copying, setup and checks leave in a worktree is nobody's work. While it stays as they left it,
// it is neither committed nor a reason to keep the worktree.
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../base/text.ts";
import { isUntracked, unsavedChanges } from "../git/status.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { saveWorktree, type Worktree } from "./worktree-store.ts";

/** It changes when the file does, or anything in the folder. */
function fingerprint(path: string): string {
  const stats = lstatSync(path.replace(/\/$/, ""), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return `${stats?.size} ${stats?.mtimeMs}`;
  const entries = readdirSync(path).sort();
  return digest(entries.map((name) => `${name}\0${fingerprint(join(path, name))}`).join("\0"));
}

async function untrackedIn(worktree: Worktree): Promise<Map<string, string>> {
  const untracked = (await unsavedChanges(worktree)).filter(isUntracked);
  return new Map(untracked.map(({ path }) => [path, fingerprint(join(worktree.path, path))]));
}

/** Runs `work`, and records as byproducts what it adds to the worktrees or changes in earlier byproducts. */
export async function withByproducts<T>(
  workspace: Workspace,
  worktrees: readonly Worktree[],
  work: () => T | Promise<T>,
): Promise<T> {
  const earlier = await Promise.all(worktrees.map(untrackedIn));
  try {
    return await work();
  } finally {
    for (const [at, worktree] of worktrees.entries()) {
      const known = new Map(worktree.byproducts);
      const wasWork = (path: string): boolean => {
        const before = earlier[at]?.get(path);
        return before !== undefined && before !== known.get(path);
      };
      const byproducts = [...(await untrackedIn(worktree))].filter(([path]) => !wasWork(path));
      saveWorktree(workspace, worktree, { byproducts });
    }
  }
}

/** A test of whether a path is, or lies in, a byproduct that nobody has changed. */
export function byproductsOf(worktree: Worktree): (path: string) => boolean {
  const recorded = new Map(worktree.byproducts);
  const verdicts = new Map<string, boolean>();
  const isIntact = (entry: string): boolean => {
    if (!recorded.has(entry)) return false;
    if (!verdicts.has(entry)) verdicts.set(entry, recorded.get(entry) === fingerprint(join(worktree.path, entry)));
    return verdicts.get(entry) === true;
  };
  return (path) => isIntact(path) || [...path.matchAll(/\//g)].some(({ index }) => isIntact(path.slice(0, index + 1)));
}
