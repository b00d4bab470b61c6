import { connect } from "../../src/base/sqlite.ts";

/** Through Auwai's own copy of SQLite: two copies in one process would release each other's locks. */
export function query(path: string, sql: string) {
  const db = connect(path, 60_000);
  try {
    return db.prepare(sql).all() as Array<Record<string, string | number | null>>;
  } finally {
    db.close();
  }
}
