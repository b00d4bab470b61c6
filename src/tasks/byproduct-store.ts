// What is recorded about a worktree's byproducts. It is apart from the worktree's own record, which is read
// far more often, because installed packages make it large.
import type { Fingerprints, Worktree } from "./worktree-store.ts";

export interface ByproductRecord {
  /** The untracked files that came from copying, setup or a check. */
  made: Fingerprints;
  /** Those that were found after a killed run. A person may have added them since. */
  doubtful: Fingerprints;
  /** While a run is not accounted for: the untracked files that were someone's work before it. */
  earlierWork: string[] | null;
}

const RECORD = "'made', json(made), 'doubtful', json(doubtful), 'earlierWork', json(earlier_work)";
const ROW = "FROM byproducts WHERE task = ? AND repo = ?";

export function readByproducts({ db, task, repo }: Worktree): ByproductRecord {
  const [record] = db.objects<ByproductRecord>(RECORD, ROW, task, repo);
  return record ?? { made: [], doubtful: [], earlierWork: null };
}

export function hasOpenRun({ db, task, repo }: Worktree): boolean {
  return db.objects("'task', task", `${ROW} AND earlier_work IS NOT NULL`, task, repo).length > 0;
}

/** With no record, only takes the old one away. */
export function replaceByproducts({ db, task, repo }: Worktree, record?: ByproductRecord): void {
  db.transaction(() => {
    db.run(`DELETE ${ROW}`, task, repo);
    if (record) db.insert("byproducts", { task, repo, ...record });
  });
}
