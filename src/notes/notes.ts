// Findings and decisions as they stand now.
import { groupBy } from "../base/collections.ts";
import { maskSecrets } from "../base/secrets.ts";
import { displayPath, indent, shorten } from "../base/text.ts";
import { findFile } from "../repo/index-store.ts";
import type { Scope } from "../workspace/scope.ts";
import { indexNamed, openAvailableSources, type Sources } from "../workspace/sources.ts";
import { stateOf } from "../workspace/state.ts";
import { Anchoring } from "./anchors.ts";
import type { Note } from "./model.ts";
import { moveRef, readNotes, readRefs, type StoredRef } from "./store.ts";

/** Every note, oldest first, with its refs brought up to date. Pass `sources` when they are open already. */
export async function loadNotes(scope: Scope, sources?: Sources): Promise<Note[]> {
  const db = stateOf(scope);
  const stored = readRefs(db);
  const cited = new Set(stored.map(({ repo }) => repo));
  const open =
    sources ??
    (await openAvailableSources(
      scope,
      scope.repos.filter(({ name }) => cited.has(name)),
    ));

  const anchoring = new Anchoring();
  const moved: StoredRef[] = [];
  for (const refs of groupBy(stored, ({ repo, path }) => `${repo}:${path}`).values()) {
    const { repo, path } = refs[0] as StoredRef;
    const index = indexNamed(open, repo);
    const fileHash = index && findFile(index.db, path)?.hash;
    for (const ref of refs) {
      // Without its repository a ref cannot be vouched for, but nothing is stored: the repository may come back.
      const followed = index ? anchoring.follow(index, ref, fileHash) : { stale: true };
      if (index && followed !== ref) moved.push(ref);
      Object.assign(ref, followed);
    }
  }
  if (moved.length > 0) {
    db.transaction(() => {
      for (const ref of moved) moveRef(db, ref.id, ref);
    });
  }
  return readNotes(db, stored);
}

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
