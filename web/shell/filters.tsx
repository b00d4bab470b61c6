// Controls whose value is a parameter of the URL.
import type { ReactElement, ReactNode } from "react";
import { type Option, SearchBox, Select } from "../ui/fields.tsx";
import { useParam } from "./params.ts";
import { useWorkspace } from "./workspace.ts";

export function TextFilter({ label }: { label: string }): ReactElement {
  const [query, setQuery] = useParam("q");
  return <SearchBox label={label} value={query} onChange={({ target }) => setQuery(target.value)} />;
}

interface Props {
  name: string;
  label: string;
  /** The words for no choice. */
  any: string;
  options: readonly Option[];
}

export function Filter({ name, label, any, options }: Props): ReactElement {
  const [value, setValue] = useParam(name);
  return (
    <Select
      aria-label={label}
      options={[["", any], ...options]}
      value={value}
      onChange={({ target }) => setValue(target.value)}
    />
  );
}

/** Nothing, where there is only one. */
export function RepoFilter(): ReactNode {
  const options = useWorkspace().repos.map(({ name }): Option => [name, name]);
  return options.length > 1 && <Filter name="repo" label="Repository" any="Any repository" options={options} />;
}
