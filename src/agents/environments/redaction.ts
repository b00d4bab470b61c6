// Secrets that an agent has from its variables must be in nothing that Auwai stores, also when it prints them.
import type { Variables } from "../../base/index.ts";
import type { EnvironmentDefinition } from "./definition.ts";

/** A shorter value, such as `1` or `true`, is no secret, and hiding it would garble ordinary text. */
const MIN_LENGTH = 8;
const SECRET_NAME = /(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASS(?:WORD|WD|PHRASE)?|PGPASSWORD|CREDENTIALS?|PAT)$/i;
/** A path, or a plain word such as "postgres". */
const NO_SECRET = /^\/|^[a-z]{1,12}$/;

export type Redact = (text: string) => string;

/**
 * All that a remote environment is given, and here the variables that are named as secrets. Each value comes as it is,
 * line by line, and as it stands in JSON; the longest first.
 */
export function secretValues(definition: EnvironmentDefinition, env: Variables): string[] {
  const isSecret = (name: string): boolean => SECRET_NAME.test(name) && !NO_SECRET.test(env[name] ?? "");
  const names = definition.kind === "local" ? Object.keys(env).filter(isSecret) : definition.variables;
  const values = names.flatMap((name) => env[name] ?? []);
  const forms = values.flatMap((value) => [value, JSON.stringify(value).slice(1, -1), ...value.split(/\r?\n/)]);
  return [...new Set(forms)].filter(({ length }) => length >= MIN_LENGTH).sort((a, b) => b.length - a.length);
}

export function redactorFor(definition: EnvironmentDefinition, env: Variables): Redact {
  const hidden = secretValues(definition, env);
  return (text) => hidden.reduce((rest, form) => rest.replaceAll(form, "[masked]"), text);
}
