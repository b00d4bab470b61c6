import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  connect,
  DamagedDatabase,
  type Database,
  DatabasePool,
  digest,
  isDamaged,
  type Migrations,
  newerFormat,
  withStorageCause,
} from "../../base/index.ts";

const BUSY_TIMEOUT_MS = 10_000;

/**
 * Opening a database creates or migrates it, and opening a workspace registers it. So the checks get copies, each made
 * once its original has been found sound.
 */
export class DatabaseCopies extends DatabasePool {
  readonly #folder = mkdtempSync(join(tmpdir(), "auwai-doctor-"));

  override open(path: string, migrations: Migrations): Database {
    const copy = join(this.#folder, digest(path));
    if (!existsSync(copy) && existsSync(path)) copySound(path, copy, migrations);
    return super.open(copy, migrations);
  }

  discard(): void {
    this.closeAll();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

export class DamagedOriginal extends DamagedDatabase {
  readonly path: string;
  readonly migrations: Migrations;

  constructor(path: string, migrations: Migrations) {
    super(path);
    this.path = path;
    this.migrations = migrations;
  }
}

export function isSound(path: string): boolean {
  try {
    return inspect(path, "PRAGMA integrity_check(1)") === "ok";
  } catch (error) {
    if (isDamaged(error)) return false;
    throw error;
  }
}

function copySound(path: string, copy: string, migrations: Migrations): void {
  if (!isSound(path)) throw new DamagedOriginal(path, migrations);
  const version = Number(inspect(path, "PRAGMA user_version"));
  if (version > migrations.length) throw newerFormat(path, version, migrations.length);
  inspect(path, "VACUUM INTO ?", copy);
}

/** The first value that a statement gives. */
function inspect(path: string, sql: string, ...values: string[]): unknown {
  const connection = connect(path, BUSY_TIMEOUT_MS);
  try {
    return Object.values(connection.prepare(sql).all(...values)[0] ?? {})[0];
  } catch (error) {
    throw withStorageCause(path, error);
  } finally {
    connection.close();
  }
}
