// The part of a view's state that lives in its URL.
// Not through the router's own hooks: they decode the query twice, which turns a typed "%20" into a space.
import { useMemo } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";

export type Params = Record<string, string>;

function parse(search: string): Params {
  return Object.fromEntries(new URLSearchParams(search));
}

/** Empty values are left out. */
export function withParams(path: string, params: Params): string {
  const search = new URLSearchParams(Object.entries(params).filter(([, value]) => value)).toString();
  return search ? `${path}?${search}` : path;
}

export function useViewParams(): Params {
  const search = useSearch();
  return useMemo(() => parse(search), [search]);
}

export function replaceParams(params: Params): void {
  navigate(withParams(location.pathname, params), { replace: true });
}

export function useParam(name: string): [string, (value: string) => void] {
  return [useViewParams()[name] ?? "", (value) => replaceParams({ ...parse(location.search), [name]: value })];
}
