// Controls whose value is a parameter of the URL.
import type { ReactElement } from "react";
import { type Option, SearchBox, Select } from "../ui/fields.tsx";
import { useParam } from "./addresses.ts";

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
