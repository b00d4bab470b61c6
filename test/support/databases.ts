import { readFileSync, writeFileSync } from "node:fs";
import { removeDatabase } from "../../src/base/sqlite.ts";
import { connect } from "../../src/base/sqlite-binding.ts";

/** Through Auwai's own copy of SQLite: two copies in one process would release each other's locks. */
export function query(path: string, sql: string) {
  const db = connect(path, 60_000);
  try {
    return db.prepare(sql).all() as Array<Record<string, string | number | null>>;
  } finally {
    db.close();
  }
}

/** Rewrites a database as a new file, so that no connection of this process shares it. */
export function rewrite(path: string, change: (bytes: Buffer) => Uint8Array | string) {
  query(path, "PRAGMA wal_checkpoint(TRUNCATE)");
  const bytes = readFileSync(path);
  removeDatabase(path);
  writeFileSync(path, change(bytes));
}

/** Overwrites the leaf pages of a table or an index, or those that `choose` picks. */
export function damage(path: string, table: string, choose = <T>(pages: T[]) => pages) {
  const pages = query(path, `SELECT * FROM dbstat WHERE name = '${table}' AND pagetype = 'leaf'`);
  rewrite(path, (bytes) => {
    for (const { pgoffset, pgsize } of choose(pages)) bytes.fill(0xff, +pgoffset, +pgoffset + +pgsize);
    return bytes;
  });
}
