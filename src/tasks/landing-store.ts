// The intent of a merge: recorded before the first base branch moves, and dropped after the last.
import { asBoolean, type Database } from "../base/sqlite.ts";

export interface Intent {
  repo: string;
  from: string;
  to: string;
  squash: boolean;
}

export function readIntent(db: Database, task: number): Intent[] {
  const fields = `'repo', repo, 'from', from_commit, 'to', to_commit, 'squash', ${asBoolean("squash")}`;
  return db.objects(fields, "FROM landings WHERE task = ? ORDER BY rowid", task);
}

export function recordIntent(db: Database, task: number, steps: readonly Intent[]): void {
  dropIntent(db, task);
  for (const { repo, from, to, squash } of steps) {
    db.insert("landings", { task, repo, fromCommit: from, toCommit: to, squash });
  }
}

/** Whether there was one. */
export function dropIntent(db: Database, task: number): boolean {
  return db.run("DELETE FROM landings WHERE task = ?", task).changes > 0;
}
