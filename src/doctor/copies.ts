import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AuwaiError, newerFormat } from "../base/errors.ts";
import { connect, type Database, DatabasePool, damagedDatabase, isDamaged, type Migrations } from "../base/sqlite.ts";
import { digest } from "../base/text.ts";

const BUSY_TIMEOUT_MS = 10_000;

/**
 * Opening a database creates or migrates it, and opening a workspace registers it. So the checks get copies, each made
 * once its original has been found sound.
 */
export class DatabaseCopies extends DatabasePool {
  readonly #folder = mkdtempSync(join(tmpdir(), "auwai-doctor-"));

  override open(path: string, migrations: Migrations): Database {
    const copy = join(this.#folder, digest(path));
    if (!existsSync(copy) && existsSync(path)) copySound(path, copy, migrations.length);
    return super.open(copy, migrations);
  }

  discard(): void {
    this.closeAll();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

function copySound(path: string, copy: string, knownVersion: number): void {
  const connection = connect(path, BUSY_TIMEOUT_MS);
  const pragma = (name: string): unknown => Object.values(connection.prepare(`PRAGMA ${name}`).all()[0] ?? {})[0];
  try {
    const version = Number(pragma("user_version"));
    if (version > knownVersion) throw newerFormat(path, version, knownVersion);
    if (pragma("integrity_check(1)") !== "ok") throw damagedDatabase(path);
    connection.prepare("VACUUM INTO ?").run(copy);
  } catch (error) {
    throw !(error instanceof AuwaiError) && isDamaged(error) ? damagedDatabase(path, error) : error;
  } finally {
    connection.close();
  }
}
