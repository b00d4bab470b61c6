// Rebuilds a branch from its merges alone, which separates what came from others from the work between.
import { commitTree, withSpareIndex } from "./commits.ts";
import { mergeTrees } from "./merging.ts";
import type { Repository } from "./repository.ts";
import { git } from "./run.ts";
import { unsquasher } from "./squashes.ts";

export interface Merge {
  commit: string;
  /** The branch's tip when `commit` was merged into it. */
  onto: string;
}

/** `start` with what each merge added. A file where that cannot be told apart stays as it was. */
export async function replayMerges(repository: Repository, start: string, merges: readonly Merge[]): Promise<string> {
  if (merges.length === 0) return start;
  const unsquash = await unsquasher(repository);
  let replayed = start;
  for (const { commit, onto } of merges) {
    // With `onto` in its history but not in its files, git takes the work between for undone, and leaves it out.
    const ours = await commitTree(repository, `${replayed}^{tree}`, [...new Set([replayed, onto])], "Replay");
    const { tree, files } = await mergeTrees(repository, unsquash, ours, commit);
    const settled = files.length === 0 ? tree : await withFilesOf(repository, tree, ours, files);
    replayed = await commitTree(repository, settled, [ours, commit], "Replay");
  }
  return replayed;
}

function withFilesOf(repository: Repository, tree: string, source: string, paths: readonly string[]): Promise<string> {
  return withSpareIndex(repository, repository.commonDir, async (aside) => {
    await git(aside, ["read-tree", tree]);
    const fromInput = ["--pathspec-from-file=-", "--pathspec-file-nul"];
    await git(
      aside,
      ["--literal-pathspecs", "reset", "--quiet", "--no-refresh", ...fromInput, source],
      paths.join("\0"),
    );
    return git(aside, ["write-tree"]);
  });
}
