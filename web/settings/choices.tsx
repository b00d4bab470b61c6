// Fields that name a persona or an environment.
import type { ComponentProps, ReactElement } from "react";
import { useOperation } from "../api/queries.ts";
import { type Option, SelectField } from "../ui/fields.tsx";

/** `fallback` says which one applies when none is chosen. */
type Props = ComponentProps<"select"> & { fallback: string };

function optionsOf(fallback: string, defined: ReadonlyArray<{ name: string }> = []): Option[] {
  return [["", fallback], ...defined.map(({ name }): Option => [name, name])];
}

export function PersonaField({ fallback, ...rest }: Props): ReactElement {
  const { data } = useOperation("persona.list", {});
  return <SelectField label="Persona" options={optionsOf(fallback, data?.personas)} {...rest} />;
}

export function EnvironmentField({ fallback, ...rest }: Props): ReactElement {
  const { data } = useOperation("env.list", {});
  return <SelectField label="Environment" options={optionsOf(fallback, data?.environments)} {...rest} />;
}
