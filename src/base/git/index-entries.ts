// What the index says, or is made to say, beyond `git status`.
import { withSpareIndex } from "./commits.ts";
import type { Conflict } from "./merging.ts";
import { type GitFolder, git, splitNul } from "./run.ts";

/** The edited files that git was told to overlook, with --skip-worktree or --assume-unchanged. */
export async function hiddenEdits(folder: GitFolder): Promise<string[]> {
  const entries = splitNul(await git(folder, ["ls-files", "-v", "--stage", "-z"]));
  const marked = entries.filter((entry) => /^[Sa-z]/.test(entry)).map((entry) => `${entry.slice(2)}\0`);
  if (marked.length === 0) return [];
  const plainly = ["-c", "core.ignoreStat=false", "-c", "core.sparseCheckout=false"];
  return withSpareIndex(folder, await git(folder, ["rev-parse", "--absolute-git-dir"]), async (aside) => {
    await git(aside, [...plainly, "update-index", "-z", "--index-info"], marked.join(""));
    await git(aside, [...plainly, "update-index", "-q", "--refresh"]);
    // A sparse checkout leaves files out, and a missing file holds no work.
    return splitNul(await git(aside, [...plainly, "diff-files", "--name-only", "--diff-filter=d", "-z"]));
  });
}

/** Shows `paths` as unmerged, with the two sides of a conflict that was committed as it stood. */
export async function markUnmerged(folder: GitFolder, { onto, source }: Conflict, paths: string[]): Promise<void> {
  const wanted = new Set(paths);
  const [removals, sides]: [string[], string[]] = [[], []];
  for (const [stage, commit] of Object.entries({ 2: onto, 3: source.commit })) {
    for (const entry of splitNul(await git(folder, ["ls-tree", "-r", "-z", commit]))) {
      const [, mode, object = "", path = ""] = /^(\d+) \w+ (\w+)\t(.*)/s.exec(entry) ?? [];
      if (!wanted.has(path)) continue;
      removals.push(`0 ${"0".repeat(object.length)}\t${path}\0`);
      sides.push(`${mode} ${object} ${stage}\t${path}\0`);
    }
  }
  await git(folder, ["update-index", "-z", "--index-info"], [...removals, ...sides].join(""));
}
