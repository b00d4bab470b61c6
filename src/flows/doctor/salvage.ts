// Makes a sound database from what can be read of a damaged one, which is kept beside it.

import { existsSync, linkSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  AuwaiError,
  type Connection,
  connect,
  Database,
  danglingLinks,
  isLocked,
  iterate,
  type Migrations,
  messageOf,
  plural,
  removeDatabase,
  type Value,
  withLock,
} from "../../base/index.ts";
import { isSound } from "./copies.ts";

type Row = Record<string, Value>;

const BUSY_TIMEOUT_MS = 10_000;
const MAX_LOST_IN_A_ROW = 10_000;

export function salvage(path: string, migrations: Migrations): Promise<string> {
  const locks = join(dirname(path), "locks");
  return withLock(join(locks, "salvage"), () => {
    if (isSound(path)) return `${path} has been repaired meanwhile`;
    // A supervisor would go on writing to the damaged file.
    const busy = readdirSync(locks).find((name) => name !== "salvage" && isLocked(join(locks, name)));
    if (busy) throw new AuwaiError("busy", `${busy} is still at work`, "let it end, then: auwai doctor --fix");

    const [fresh, kept] = [`${path}.salvaged`, `${path}.damaged-${new Date().toISOString().replace(/\W/g, "")}`];
    try {
      const { rows, incomplete } = copyReadable(path, fresh, migrations);
      // A link and then a rename, so that there is no moment at which a command would make an empty one.
      linkSync(path, kept);
      if (existsSync(`${path}-wal`)) renameSync(`${path}-wal`, `${kept}-wal`);
      rmSync(`${path}-shm`, { force: true });
      renameSync(fresh, path);
      const loss =
        incomplete.length > 0 ? `some are missing from: ${incomplete.join(", ")}` : "every table was read to its end";
      return `saved ${plural(rows, "row")} of ${path}, and ${loss}. The damaged file is ${kept}`;
    } finally {
      rmSync(fresh, { force: true });
    }
  });
}

function copyReadable(path: string, fresh: string, migrations: Migrations): { rows: number; incomplete: string[] } {
  const scratch = `${fresh}-scratch`;
  for (const file of [fresh, scratch]) removeDatabase(file);
  const source = connect(path, BUSY_TIMEOUT_MS);
  try {
    const db = new Database(scratch, migrations.slice(0, versionOf(source, path, migrations)));
    try {
      db.run("PRAGMA foreign_keys = OFF");
      // The sequences come last, since inserts move them.
      const tables = db.column<string>(
        "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name = 'sqlite_sequence'",
      );
      const incomplete = db.transaction(() => [
        ...tables.filter((table) => !copyTable(source, db, table)),
        ...cutLooseEnds(db),
      ]);
      const counts = tables
        .filter((table) => table !== "sqlite_sequence")
        .map((table) => `(SELECT count(*) FROM ${table})`);
      const [rows = 0] = db.column<number>(`SELECT ${counts.join(" + ")}`);
      // The copy is one file, with nothing left in a log.
      db.run("VACUUM INTO ?", fresh);
      const copy = connect(fresh, 0);
      copy.exec("PRAGMA journal_mode = WAL");
      copy.close();
      return { rows, incomplete: [...new Set(incomplete)] };
    } finally {
      db.close();
      removeDatabase(scratch);
    }
  } finally {
    source.close();
  }
}

function versionOf(source: Connection, path: string, { length }: Migrations): number {
  try {
    // With this, SQLite reads a file that is shorter than its header says.
    source.enableDefensive(false);
    source.exec("PRAGMA writable_schema = ON");
    const [row] = source.prepare("SELECT user_version FROM pragma_user_version, sqlite_schema").all() as Row[];
    const version = Number(row?.user_version);
    if (version >= 1 && version <= length) return version;
  } catch {
    // Its first pages are gone.
  }
  const hint = `restore it from a backup; or move ${path} aside to start with an empty one, and import your last export`;
  throw new AuwaiError("damaged", "none of it can be read", hint);
}

/** From each end of the table up to the damage, and what can be found in between. False if there was any. */
function copyTable(source: Connection, db: Database, table: string): boolean {
  const [isKeyed] = db.column<number>("SELECT wr FROM pragma_table_list(?)", table);
  const key = isKeyed
    ? db.column<string>("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", table)
    : ["rowid"];
  const columns = db.column<string>("SELECT name FROM pragma_table_info(?)", table);
  const all = [...(isKeyed ? [] : key), ...columns].map((name) => `"${name}"`);
  const select = `SELECT ${all.map((name, at) => `${name} AS c${at}`)} FROM ${table} NOT INDEXED`;
  const inOrder = (direction: string): Iterable<Row | undefined> =>
    readable(source, `${select} ORDER BY ${key.map((name) => `"${name}" ${direction}`)}`);
  const copy = (rows: Iterable<Row | undefined>): boolean => {
    let isWhole = true;
    for (const row of rows) if (!row || !insertRow(db, table, all, row)) isWhole = false;
    return isWhole;
  };
  if (copy(inOrder("ASC"))) return true;
  copy(inOrder("DESC"));
  if (!isKeyed) copy(pastDamage(source, select));
  return false;
}

/** A search for a row's number passes only through the pages above that row, so it gets round the damaged ones. */
function* pastDamage(source: Connection, select: string): Generator<Row> {
  for (let [from, lastFound] = [1, 0]; from - lastFound <= MAX_LOST_IN_A_ROW; from++) {
    let hasEnded = true;
    for (const row of readable(source, `${select} WHERE rowid >= ${from} ORDER BY rowid`)) {
      // A garbled number may lie behind, and must not keep the search going.
      if (row && Number(row.c0) >= from) from = lastFound = Number(row.c0);
      if (row) yield row;
      else hasEnded = false;
    }
    if (hasEnded) return;
  }
}

/** Undefined marks the damage, and ends the rows. */
function* readable(source: Connection, sql: string): Generator<Row | undefined> {
  try {
    yield* iterate(source, sql) as Iterable<Row>;
  } catch {
    yield undefined;
  }
}

/** False for a row that is garbled, or that was taken already. */
function insertRow(db: Database, table: string, columns: readonly string[], row: Row): boolean {
  const values = Object.values(row);
  if (table === "sqlite_sequence")
    db.run("DELETE FROM sqlite_sequence WHERE name = ? OR rowid = ?", row.c1 ?? null, row.c0 ?? null);
  try {
    db.run(`INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => "?")})`, ...values);
    return true;
  } catch (error) {
    if (/constraint failed|cannot store|datatype mismatch/.test(messageOf(error))) return false;
    throw error;
  }
}

/** A row that refers to a lost one loses the link where it can do without, and otherwise goes too. Gives their tables. */
function cutLooseEnds(db: Database): string[] {
  const loose = danglingLinks(db);
  for (const { table, row, column } of loose) {
    const isKey = db.get("SELECT 1 FROM pragma_table_info(?) WHERE name = ? AND pk", table, column);
    if (isKey || db.run(`UPDATE OR IGNORE ${table} SET "${column}" = NULL WHERE rowid = ?`, row).changes === 0)
      db.run(`DELETE FROM ${table} WHERE rowid = ?`, row);
  }
  return loose.length === 0 ? [] : [...loose.map(({ table }) => table), ...cutLooseEnds(db)];
}
