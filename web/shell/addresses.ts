// The URL of every view.
import { useSearchParams } from "wouter";

export function workspaceUrl(slug: string, page = "board", query: Record<string, string> = {}): string {
  const search = new URLSearchParams(query).toString();
  return `/w/${encodeURIComponent(slug)}/${page}${search && `?${search}`}`;
}

export function taskUrl({ workspace, id }: { workspace: string; id: string }, tab = ""): string {
  return workspaceUrl(workspace, `tasks/${encodeURIComponent(id)}${tab && `/${tab}`}`);
}

export function fileUrl(
  slug: string,
  { repo, path }: { repo: string; path: string },
  lines?: [number, number],
): string {
  return workspaceUrl(slug, "file", { repo, path, ...(lines && { lines: [...new Set(lines)].join("-") }) });
}

export function noteUrl(slug: string, kind: "finding" | "decision", id: string): string {
  return workspaceUrl(slug, `${kind}s`, { id });
}

/** A part of a view's state that lives in its URL. */
export function useParam(name: string): [string, (value: string) => void] {
  const [params, setParams] = useSearchParams();
  const set = (value: string): void => {
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: true });
  };
  return [params.get(name) ?? "", set];
}
