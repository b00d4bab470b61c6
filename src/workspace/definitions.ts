import { AuwaiError, advise, closest, type Database, type Host, type Step, withGuesses } from "../base/index.ts";
import { homeOf } from "./home.ts";

export interface DefinitionKind<T> {
  table: "personas" | "environments";
  noun: "persona" | "environment";
  /** There from the start. A stored one of the same name takes its place. */
  builtIn: readonly T[];
  /** The call that makes one. */
  creation(name: string): Step;
}

/** Named settings that all of a user's workspaces share. Names ignore letter case. */
export class Definitions<T extends { name: string }> {
  readonly #db: Database;
  readonly #kind: DefinitionKind<T>;

  constructor(host: Host, kind: DefinitionKind<T>) {
    this.#db = homeOf(host);
    this.#kind = kind;
  }

  all(): T[] {
    const stored = this.#stored();
    return [...this.#kind.builtIn.filter(({ name }) => !named(stored, name)), ...stored];
  }

  has(name: string): boolean {
    return named(this.all(), name) !== undefined;
  }

  get(name: string): T {
    const found = named(this.all(), name);
    if (found) return found;
    const { noun, creation } = this.#kind;
    const names = this.all().map((each) => each.name);
    throw new AuwaiError(
      `no_${noun}`,
      `there is no ${noun} named "${name}"`,
      withGuesses(closest(name, names), advise`use one of ${names.join(", ")}, or make it: ${creation(name)}`),
    );
  }

  create(definition: T): void {
    this.#db.transaction(() => {
      if (named(this.#stored(), definition.name)) {
        throw new AuwaiError(
          "already_exists",
          `the ${this.#kind.noun} ${definition.name} already exists`,
          "choose another name",
        );
      }
      this.#save(definition);
    });
  }

  edit(name: string, change: (current: T) => T): T {
    return this.#db.transaction(() => this.#save(change(this.get(name))));
  }

  /** Removing an edited built-in brings the original back. */
  remove(name: string): T {
    const found = this.get(name);
    if (this.#db.run(`DELETE FROM ${this.#kind.table} WHERE name = ?`, found.name).changes > 0) return found;
    throw new AuwaiError(
      "not_allowed",
      `the ${this.#kind.noun} ${found.name} is built in`,
      "it does nothing unless it is used",
    );
  }

  #stored(): T[] {
    const rows = this.#db.all<{ name: string; definition: string }>(`SELECT * FROM ${this.#kind.table} ORDER BY name`);
    return rows.map(({ name, definition }) => ({ name, ...JSON.parse(definition) }));
  }

  #save(definition: T): T {
    const { name, ...rest } = definition;
    this.#db.run(`INSERT OR REPLACE INTO ${this.#kind.table} VALUES (?, ?)`, name, JSON.stringify(rest));
    return definition;
  }
}

function named<T extends { name: string }>(definitions: readonly T[], name: string): T | undefined {
  return definitions.find((each) => each.name.toLowerCase() === name.toLowerCase());
}
