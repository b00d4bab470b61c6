// The values that a remote environment is given must be in nothing that Auwai stores, also when an agent prints them.
import type { Variables } from "../base/host.ts";
import type { EnvironmentDefinition } from "./definition.ts";

/** A shorter value, such as `1` or `true`, is no secret, and hiding it would garble ordinary text. */
const MIN_LENGTH = 8;

export type Conceal = (text: string) => string;

/** It knows each value as it is, line by line, and as it stands in JSON. */
export function concealerFor(definition: EnvironmentDefinition, env: Variables): Conceal {
  const values = definition.kind === "local" ? [] : definition.variables.flatMap((name) => env[name] ?? []);
  const forms = values.flatMap((value) => [value, JSON.stringify(value).slice(1, -1), ...value.split(/\r?\n/)]);
  const hidden = [...new Set(forms)].filter(({ length }) => length >= MIN_LENGTH).sort((a, b) => b.length - a.length);
  return (text) => hidden.reduce((rest, form) => rest.replaceAll(form, "[masked]"), text);
}
