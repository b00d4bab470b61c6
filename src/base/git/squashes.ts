// A squash commit forgets where it came from, so later merges would meet its changes twice and conflict.
// Each squash therefore gets a receipt: a commit whose parents are the squash and the original.
import { commitTree, lastingCommit } from "./commits.ts";
import { commitsMissingFrom } from "./refs.ts";
import { type GitFolder, git, splitLines } from "./run.ts";

const RECEIPTS = "refs/auwai/squashed";

/** One commit on top of `onto` with the files of `original`. Its receipt keeps the original commits alive. */
export async function squash(folder: GitFolder, onto: string, original: string, message: string): Promise<string> {
  const tree = `${original}^{tree}`;
  const commit = await lastingCommit(folder, tree, [onto], message);
  const receipt = await commitTree(folder, tree, [commit, original], "Receipt of a squash");
  await git(folder, ["update-ref", `${RECEIPTS}/${commit}`, receipt]);
  return commit;
}

/** Gives, for a commit, one with the same files whose history also holds the originals of its squashes. */
export type Unsquash = (commit: string) => Promise<string>;

export async function unsquasher(folder: GitFolder): Promise<Unsquash> {
  const squashes = splitLines(await git(folder, ["for-each-ref", "--format=%(refname:lstrip=3)", RECEIPTS]));
  return async (commit) => {
    const missing = new Set(await commitsMissingFrom(folder, commit, squashes));
    const receipts = squashes.filter((each) => !missing.has(each)).map((each) => `${RECEIPTS}/${each}`);
    if (receipts.length === 0) return commit;
    return commitTree(folder, `${commit}^{tree}`, [commit, ...receipts], "With the originals of its squashes");
  };
}

/** Those of `commits` whose work `tip` lacks, as commits and as a squash. */
export async function workMissingFrom(folder: GitFolder, tip: string, commits: readonly string[]): Promise<string[]> {
  const missing = await commitsMissingFrom(folder, tip, commits);
  return missing.length === 0 ? [] : commitsMissingFrom(folder, await (await unsquasher(folder))(tip), missing);
}
