// A bare connection to SQLite, and what its errors mean.
import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { AuwaiError, messageOf, systemCode } from "./errors.ts";
import { packageFile } from "./package.ts";
import { storageFailure } from "./storage.ts";

export type Value = string | number | Uint8Array | null;

/** The part of the node:sqlite API that is used. @photostructure/sqlite supplies it, since Node 20 has none. */
export interface Connection {
  readonly isTransaction: boolean;
  enableDefensive(isOn: boolean): void;
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

export interface Statement {
  all(...values: Value[]): unknown[];
  run(...values: Value[]): { changes: number | bigint; lastInsertRowid: number | bigint };
}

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
      "system_failed",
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
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    return new binding.DatabaseSync(path, { timeout });
  } catch (error) {
    throw storageFailure(path, error);
  }
}

/** The binding's iterator points at its statement without keeping it alive, and crashes once that is collected. */
const iterated = new WeakMap<object, Statement>();

/** One row at a time. `Statement` leaves out the binding's `iterate`, so that this is the only way to it. */
export function iterate(connection: Connection, sql: string, ...values: Value[]): IterableIterator<unknown> {
  const statement = connection.prepare(sql) as Statement & { iterate(...values: Value[]): IterableIterator<unknown> };
  const rows = statement.iterate(...values);
  iterated.set(rows, statement);
  return rows;
}

/** The binding gives result codes only for some calls, so errors are told by SQLite's own fixed messages. */
export function isSqliteError(error: unknown, message: RegExp): boolean {
  return systemCode(error) === "ERR_SQLITE_ERROR" && message.test(messageOf(error));
}

export function isBusy(error: unknown): boolean {
  return isSqliteError(error, /database is locked/);
}

export function isDamaged(error: unknown): boolean {
  const damage = /malformed|not a database|corrupt|vtable constructor failed|unsupported file format/;
  return isSqliteError(error, damage);
}

/** The error with the cause named, if that lies with the disk. */
export function withStorageCause(path: string, error: unknown): unknown {
  const trouble = /disk is full|disk I\/O error|unable to open database file|readonly database/;
  return isSqliteError(error, trouble) ? storageFailure(path, error) : error;
}
