import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { AuwaiError, messageOf, newerFormat, systemCode } from "./errors.ts";
import { packageFile } from "./package.ts";

type Value = string | number | Uint8Array | null;
type Fields = Readonly<Record<string, Value | boolean | readonly unknown[]>>;

/** The part of the node:sqlite API that is used. @photostructure/sqlite supplies it, since Node 20 has none. */
export interface Connection {
  readonly isTransaction: boolean;
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

interface Statement {
  all(...values: Value[]): unknown[];
  run(...values: Value[]): { changes: number | bigint; lastInsertRowid: number | bigint };
}

/** Migration N takes a file from version N - 1 to N. A released migration is never edited. */
export type Migrations = readonly string[];

const BUSY_TIMEOUT_MS = 60_000;

interface Binding {
  DatabaseSync: new (path: string, options: { timeout: number }) => Connection;
}

let binding: Binding | undefined;

/** The addon is opened directly: its wrapper adds nothing that is used here, and searches the disk for it. */
function loadBinding(): Binding {
  const { platform, arch } = process;
  const libc = existsSync("/etc/alpine-release") ? "musl" : "glibc";
  const path = packageFile(`dist/sqlite/${platform}-${arch}/@photostructure+sqlite.${libc}.node`);
  if (!existsSync(path)) {
    throw new AuwaiError(
      "failed",
      `there is no SQLite for ${platform} on ${arch}`,
      "use Linux or macOS, on x64 or arm64",
    );
  }
  const addon = { exports: {} };
  process.dlopen(addon, path);
  return addon.exports as Binding;
}

export function connect(path: string, timeout: number): Connection {
  binding ??= loadBinding();
  mkdirSync(dirname(path), { recursive: true });
  return new binding.DatabaseSync(path, { timeout });
}

/** The binding gives result codes only for some calls, so errors are told by SQLite's own fixed messages. */
function isSqliteError(error: unknown, message: RegExp): boolean {
  return systemCode(error) === "ERR_SQLITE_ERROR" && message.test(messageOf(error));
}

export function isBusy(error: unknown): boolean {
  return isSqliteError(error, /database is locked/);
}

export function isDamaged(error: unknown): boolean {
  const damage = /malformed|not a database|corrupt|vtable constructor failed/;
  return isSqliteError(error instanceof AuwaiError ? error.cause : error, damage);
}

export function damagedDatabase(
  path: string,
  cause?: unknown,
  hint = "restore it from a backup, or move it aside to start with an empty one",
): AuwaiError {
  return new AuwaiError("invalid", `${path} is damaged, or is not a database`, hint, { cause });
}

/** A list is stored as JSON, and a boolean as 0 or 1. */
function toColumns(fields: Fields): { columns: string[]; values: Value[] } {
  return {
    columns: Object.keys(fields).map((name) => `"${name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)}"`),
    values: Object.values(fields).map((value) => {
      if (typeof value === "boolean") return Number(value);
      const isJson = typeof value === "object" && value !== null && !(value instanceof Uint8Array);
      return isJson ? JSON.stringify(value) : value;
    }),
  };
}

/** A 0 or 1 column as a JSON boolean, for `Database.objects`. */
export function asBoolean(column: string): string {
  return `json(iif(${column}, 'true', 'false'))`;
}

/** A versioned SQLite file that many processes may write at once. */
export class Database {
  readonly #connection: Connection;
  readonly #statements = new Map<string, Statement>();
  readonly #path: string;
  readonly #discard: (() => void) | undefined;

  /** `discard` is for a file that can be rebuilt. It is called when the file turns out to be damaged. */
  constructor(path: string, migrations: Migrations, discard?: () => void) {
    this.#path = path;
    this.#discard = discard;
    this.#connection = connect(path, BUSY_TIMEOUT_MS);
    try {
      // A power cut may then lose the last transactions, but never leaves the file damaged.
      if (discard) this.#connection.exec("PRAGMA synchronous = NORMAL");
      this.#migrate(path, migrations);
    } catch (error) {
      this.close();
      throw error instanceof AuwaiError ? error : this.#explain(error);
    }
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#use(sql, (statement) => statement.all(...values) as Row[]);
  }

  /** The first column of every row. */
  column<T extends Value>(sql: string, ...values: Value[]): T[] {
    return this.all<Record<string, T>>(sql, ...values).map((row) => Object.values(row)[0] as T);
  }

  /**
   * Rows as objects that SQLite builds from `fields`, the arguments of json_object(). Nested JSON comes
   * parsed, and one text value crosses into JavaScript several times faster than many rows do.
   */
  objects<T>(fields: string, from: string, ...values: Value[]): T[] {
    const [json] = this.column<string>(
      `SELECT '[' || group_concat(item) || ']' FROM (SELECT json_object(${fields}) AS item ${from})`,
      ...values,
    );
    return JSON.parse(json ?? "[]");
  }

  /** Field names are camelCase, and columns snake_case. Returns the new row's id. */
  insert(table: string, fields: Fields): number {
    const { columns, values } = toColumns(fields);
    return this.run(`INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => "?")})`, ...values).rowid;
  }

  update(table: string, key: Fields, fields: Fields): void {
    const [set, where] = [toColumns(fields), toColumns(key)];
    const equals = (column: string): string => `${column} = ?`;
    const sql = `UPDATE ${table} SET ${set.columns.map(equals)} WHERE ${where.columns.map(equals).join(" AND ")}`;
    this.run(sql, ...set.values, ...where.values);
  }

  run(sql: string, ...values: Value[]): { changes: number; rowid: number } {
    const { changes, lastInsertRowid } = this.#use(sql, (statement) => statement.run(...values));
    return { changes: Number(changes), rowid: Number(lastInsertRowid) };
  }

  /** Takes the write lock first: a transaction that upgrades from reading fails at once when another writer won. */
  transaction<T>(work: () => T): T {
    return this.#within("BEGIN IMMEDIATE", work);
  }

  /** For several reads that must see one moment. `work` may not write. */
  snapshot<T>(work: () => T): T {
    return this.#within("BEGIN", work);
  }

  /** The binding lets go of the file once its statements are collected, or at exit. No write lock is held meanwhile. */
  close(): void {
    this.#statements.clear();
    this.#connection.close();
  }

  #within<T>(begin: string, work: () => T): T {
    if (this.#connection.isTransaction) return work();
    this.#connection.exec(begin);
    try {
      const result = work();
      this.#connection.exec("COMMIT");
      return result;
    } finally {
      if (this.#connection.isTransaction) this.#connection.exec("ROLLBACK");
    }
  }

  #use<T>(sql: string, action: (statement: Statement) => T): T {
    try {
      const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
      this.#statements.set(sql, statement);
      return action(statement);
    } catch (error) {
      throw this.#explain(error);
    }
  }

  #explain(error: unknown): unknown {
    if (!isDamaged(error)) return error;
    this.#discard?.();
    return damagedDatabase(this.#path, error, this.#discard && "run the command again, which rebuilds it");
  }

  #migrate(path: string, migrations: Migrations): void {
    const version = (): number => {
      const [found = 0] = this.column<number>("PRAGMA user_version");
      if (found > migrations.length) throw newerFormat(path, found, migrations.length);
      return found;
    };
    if (version() === migrations.length) return;
    this.#switchToWal();
    this.transaction(() => {
      for (const migration of migrations.slice(version())) this.#connection.exec(migration);
      this.#connection.exec(`PRAGMA user_version = ${migrations.length}`);
    });
  }

  /** The switch ignores the busy timeout when two processes create one file together. */
  #switchToWal(): void {
    const deadline = Date.now() + BUSY_TIMEOUT_MS;
    for (;;) {
      try {
        this.#connection.exec("PRAGMA journal_mode = WAL");
        return;
      } catch (error) {
        if (!isBusy(error) || Date.now() > deadline) throw error;
      }
    }
  }
}

/** The databases that one operation has opened, so that its front can close them together. */
export class DatabasePool {
  readonly #open = new Map<string, Database>();

  open(path: string, migrations: Migrations, discard?: () => void): Database {
    const database = this.#open.get(path) ?? new Database(path, migrations, discard);
    this.#open.set(path, database);
    return database;
  }

  close(path: string): void {
    this.#open.get(path)?.close();
    this.#open.delete(path);
  }

  closeAll(): void {
    for (const path of this.#open.keys()) this.close(path);
  }
}
