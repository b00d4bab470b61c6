import { maskSecrets } from "../base/secrets.ts";
import { displayPath, indent, shorten } from "../base/text.ts";
import type { Note } from "./model.ts";

/** Notes are stored as written. This is how they leave. */
export function maskNote(note: Note): Note {
  const { title, body, alternatives, resolution } = note;
  return {
    ...note,
    title: maskSecrets(title),
    body: maskSecrets(body),
    alternatives: alternatives.map(maskSecrets),
    resolution: resolution && maskSecrets(resolution),
  };
}

type Headline = Pick<Note, "id" | "title" | "tags" | "status" | "stale" | "unread" | "supersededBy" | "author"> &
  Partial<Pick<Note, "category">>;

export function noteHeadline(note: Headline): string {
  const { id, title, category, tags, status, stale, unread, supersededBy, author } = note;
  const standing = supersededBy ? `superseded by ${supersededBy}` : status !== "current" && status;
  const marks = [standing, stale && "stale", unread && "unread"].flatMap((mark) => (mark ? `[${mark}]` : []));
  const labels = [...new Set([category, ...tags])].flatMap((tag) => (tag ? `#${tag}` : []));
  return ["-", id, ...marks, title, ...labels, ...(author ? [`(from ${author})`] : [])].join(" ");
}

/** A list item in Markdown. What its author wrote is quoted, so that it cannot pass for the text around it. */
export function printNote(
  note: Headline & Pick<Note, "body" | "refs"> & Partial<Pick<Note, "alternatives">>,
  maxLength = Number.POSITIVE_INFINITY,
): string {
  const written = [note.body, ...(note.alternatives ?? []).map((other) => `Instead of: ${other}`)].filter(Boolean);
  const refs = note.refs.map(({ repo, path, startLine, endLine }) =>
    displayPath(`${repo}:${path}:${startLine}-${endLine}`),
  );
  return [
    noteHeadline(note),
    written.length > 0 && indent(shorten(written.join("\n"), maxLength), "  > "),
    refs.length > 0 && `  at ${shorten(refs.join(", "), maxLength)}`,
  ]
    .filter(Boolean)
    .join("\n");
}
