// Which files a check has passed on. Commits that differ only in their history need no second run.
import { digest } from "../base/text.ts";
import { git } from "../git/run.ts";
import { setupCommandOf } from "../workspace/manifest.ts";
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { RepoCommit } from "./check-checkouts.ts";

/** Stands for a command on the files of these commits, with the settings that prepare them. */
export async function treesKey(
  { manifest }: Workspace,
  command: string,
  commits: readonly RepoCommit[],
): Promise<string> {
  const trees: string[] = [];
  for (const { repo, commit } of commits) {
    const setup = setupCommandOf(manifest, repo.name);
    trees.push(JSON.stringify([repo.name, await git(repo, ["rev-parse", `${commit}^{tree}`]), setup]));
  }
  return digest(JSON.stringify([command, manifest.defaults.workingDirectory, trees.sort()]), 40);
}

export function hasPassed(workspace: Workspace, key: string): boolean {
  return stateOf(workspace).get("SELECT 1 FROM passed_trees WHERE key = ?", key) !== undefined;
}

/** The latest result counts. */
export function recordResult(workspace: Workspace, key: string, passed: boolean): void {
  const sql = passed ? "INSERT OR IGNORE INTO passed_trees VALUES (?)" : "DELETE FROM passed_trees WHERE key = ?";
  stateOf(workspace).run(sql, key);
}
