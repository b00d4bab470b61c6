import { groupBy } from "../base/collections.ts";
import { asBoolean, type Database } from "../base/sqlite.ts";
import type { Anchor } from "./anchors.ts";
import type { Draft, Note, NoteKind, NoteStatus } from "./model.ts";

export interface StoredRef extends Anchor {
  id: number;
  note: string;
  unread: boolean;
}

export interface NewNote {
  kind: NoteKind;
  draft: Draft;
  fingerprint: string;
  supersedes: string | null;
  author: string | null;
  refs: Array<Anchor & { unread: boolean }>;
}

const ID_PREFIX: Record<NoteKind, string> = { finding: "F", decision: "D" };

export function idWithFingerprint(db: Database, fingerprint: string): string | undefined {
  return db.column<string>("SELECT id FROM notes WHERE fingerprint = ?", fingerprint)[0];
}

export function insertNote(db: Database, { kind, draft, fingerprint, supersedes, author, refs }: NewNote): string {
  const [number = 1] = db.column<number>("SELECT coalesce(max(number), 0) + 1 FROM notes WHERE kind = ?", kind);
  const id = `${ID_PREFIX[kind]}${number}`;
  db.insert("notes", {
    id,
    kind,
    number,
    fingerprint,
    supersedes,
    author,
    title: draft.title,
    body: draft.content ?? draft.rationale ?? "",
    category: draft.category ?? null,
    tags: draft.tags ?? [],
    alternatives: draft.alternatives ?? [],
    createdAt: new Date().toISOString(),
  });
  for (const ref of refs) db.insert("note_refs", { ...ref, note: id });
  return id;
}

export function markResolved(db: Database, id: string, resolution: string | null): void {
  db.update("notes", { id }, { resolution, resolvedAt: new Date().toISOString() });
}

export function moveRef(db: Database, id: number, anchor: Anchor): void {
  const { path, startLine, endLine, checkedAgainst, seenAt, stale } = anchor;
  db.update("note_refs", { id }, { path, startLine, endLine, checkedAgainst, seenAt, stale });
}

export function readRefs(db: Database): StoredRef[] {
  return db.objects<StoredRef>(
    `'id', id, 'note', note, 'repo', repo, 'path', path, 'startLine', start_line, 'endLine', end_line,
     'wholeFile', ${asBoolean("whole_file")}, 'contentHash', content_hash, 'contentLength', content_length, 'copies', copies,
     'checkedAgainst', checked_against, 'seenAt', seen_at, 'stale', ${asBoolean("stale")}, 'unread', ${asBoolean("unread")}`,
    "FROM note_refs",
  );
}

const STATUS = `CASE WHEN successor.id IS NOT NULL THEN 'superseded'
  WHEN notes.resolved_at IS NOT NULL THEN 'resolved' ELSE 'current' END`;
const WITH_SUCCESSOR = "FROM notes LEFT JOIN notes AS successor ON successor.supersedes = notes.id";

export function standingOf(
  db: Database,
  kind: NoteKind,
  id: string,
): { id: string; status: NoteStatus; supersededBy: string | null } | undefined {
  return db.get(
    `SELECT notes.id, ${STATUS} AS status, successor.id AS supersededBy ${WITH_SUCCESSOR}
     WHERE notes.id = ? AND notes.kind = ?`,
    id.toUpperCase(),
    kind,
  );
}

/** Oldest first. */
export function readNotes(db: Database, refs: readonly StoredRef[]): Note[] {
  const refsByNote = groupBy(refs, ({ note }) => note);
  const notes = db.objects<Note>(
    `'id', notes.id, 'kind', notes.kind, 'title', notes.title, 'body', notes.body, 'category', notes.category,
     'tags', json(notes.tags), 'alternatives', json(notes.alternatives), 'status', ${STATUS},
     'supersedes', notes.supersedes, 'supersededBy', successor.id, 'resolution', notes.resolution,
     'author', notes.author, 'createdAt', notes.created_at`,
    `${WITH_SUCCESSOR} ORDER BY notes.rowid`,
  );
  for (const note of notes) {
    const own = refsByNote.get(note.id) ?? [];
    note.refs = own.map(({ repo, path, startLine, endLine, stale }) => ({ repo, path, startLine, endLine, stale }));
    note.stale = own.some(({ stale }) => stale);
    note.unread = own.some(({ unread }) => unread);
  }
  return notes;
}

export function countCurrent(db: Database, kind: NoteKind): number {
  return (
    db.column<number>(`SELECT count(*) ${WITH_SUCCESSOR} WHERE notes.kind = ? AND ${STATUS} = 'current'`, kind)[0] ?? 0
  );
}
