// While Auwai's git moves a branch of the user's, a file in the repository says so. One that is left behind tells the
// next run that locks and half-written files may be Auwai's own. The caller holds the repository's lock.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { AuwaiError } from "../base/errors.ts";
import { readJsonIfWhole, statsOf } from "../base/files.ts";
import { waitUntil } from "../base/processes.ts";
import { replaceFile } from "../base/storage.ts";
import { isGitWritingIn } from "./activity.ts";
import { restoreHalfWritten } from "./half-written.ts";
import { unfinishedOperation } from "./operations.ts";
import { unknownCommits } from "./refs.ts";
import type { Repository } from "./repository.ts";
import { headOf } from "./worktrees.ts";

const WAIT_MS = 10_000;

export interface Advance {
  branch: string;
  from: string;
  to: string;
}

interface Journal extends Advance {
  /** Where the branch is checked out. */
  checkout: string | null;
}

function journalOf({ commonDir }: Repository): string {
  return join(commonDir, "auwai-advance.json");
}

export function openJournal(repository: Repository, { branch, from, to }: Advance, checkout: string | null): void {
  replaceFile(journalOf(repository), [JSON.stringify({ branch, from, to, checkout } satisfies Journal)]);
}

export function closeJournal(repository: Repository): void {
  rmSync(journalOf(repository), { force: true });
}

/** Clears the locks of an advance that was cut off and, unless the branch had moved, takes its files back. */
export async function recoverFromJournal(repository: Repository): Promise<void> {
  const began = statsOf(journalOf(repository))?.mtimeMs;
  const journal = readJsonIfWhole<Journal>(journalOf(repository));
  if (began === undefined || !journal) return;
  const { branch, from, to } = journal;
  const folder = { path: journal.checkout ?? repository.path, env: repository.env };
  // A git that outlived Auwai ends by itself, and the user's may have taken a lock since.
  if (!(await waitUntil(() => !isGitWritingIn(folder.path), WAIT_MS)))
    throw new AuwaiError("refused", `git is running in ${folder.path}`, "wait for it to end, then try again");

  const head = journal.checkout === null ? undefined : await headOf(folder);
  const shared = [`refs/heads/${branch}`, "reftable/tables.list"].map((name) => join(repository.commonDir, name));
  const own = ["index", "HEAD", "ORIG_HEAD", "AUTO_MERGE", "reftable/tables.list"].flatMap((name) =>
    head ? join(head.gitDir, name) : [],
  );
  for (const lock of [...shared, ...own].map((file) => `${file}.lock`))
    if ((statsOf(lock)?.mtimeMs ?? 0) >= began) rmSync(lock);

  if (head && from !== to && (await unknownCommits(folder, [from, to])).length === 0) {
    const operation = await unfinishedOperation(folder, head);
    if (operation)
      throw new AuwaiError("refused", `${folder.path} is in the middle of a ${operation}`, "finish it, then try again");
    await restoreHalfWritten(folder, head.gitDir, from, to);
  }
  closeJournal(repository);
}
