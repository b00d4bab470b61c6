// The intent of a merge or a revert: recorded before the first base branch moves, and dropped after the last.
import { asBoolean, type Database } from "../../base/index.ts";

export type Change = "merge" | "revert";

export interface Intent {
  change: Change;
  repo: string;
  /** Null in a record that is older than this field. */
  branch: string | null;
  from: string;
  to: string;
  squash: boolean;
  /** The base is known to have reached `to`. */
  moved: boolean;
}

export function readIntent(db: Database, task: number): Intent[] {
  const fields = `'change', change, 'repo', repo, 'branch', branch, 'from', from_commit, 'to', to_commit,
    'squash', ${asBoolean("squash")}, 'moved', ${asBoolean("moved")}`;
  return db.objects(fields, "FROM landings WHERE task = ? ORDER BY rowid", task);
}

/** By task number. */
export function unfinishedChanges(db: Database): Map<number, Change> {
  const rows = db.objects<{ task: number; change: Change }>("'task', task, 'change', change", "FROM landings");
  return new Map(rows.map(({ task, change }) => [task, change]));
}

export function recordIntent(db: Database, task: number, steps: readonly Intent[]): void {
  db.transaction(() => {
    dropIntent(db, task);
    for (const { from, to, ...step } of steps) db.insert("landings", { task, ...step, fromCommit: from, toCommit: to });
  });
}

export function markMoved(db: Database, task: number, repo: string): void {
  db.update("landings", { task, repo }, { moved: true });
}

export function dropIntent(db: Database, task: number): void {
  db.run("DELETE FROM landings WHERE task = ?", task);
}
