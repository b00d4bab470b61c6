import { asBoolean, type Database } from "../base/sqlite.ts";
import type { Anchor } from "./anchors.ts";
import type { Draft, Note, NoteKind, NoteStatus } from "./model.ts";

export interface NewNote {
  kind: NoteKind;
  draft: Draft;
  fingerprint: string;
  supersedes: string | null;
  author: string | null;
  refs: Array<Anchor & { unread: boolean }>;
}

const ID_PREFIX: Record<NoteKind, string> = { finding: "F", decision: "D" };

export function parseNoteId(id: string): { kind: NoteKind; number: number } | undefined {
  const [, prefix, number] = /^(\D)([1-9]\d{0,8})$/.exec(id) ?? [];
  const kind = (Object.keys(ID_PREFIX) as NoteKind[]).find((each) => ID_PREFIX[each] === prefix);
  return kind && { kind, number: Number(number) };
}

export function idWithFingerprint(db: Database, fingerprint: string): string | undefined {
  return db.column<string>("SELECT id FROM notes WHERE fingerprint = ?", fingerprint)[0];
}

/** Lets the same note be recorded again. */
export function retireFingerprint(db: Database, id: string): void {
  db.run("UPDATE notes SET fingerprint = fingerprint || ' ' || id WHERE id = ?", id);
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
  db.update("note_refs", { id }, { ...anchor });
}

/** What some refs to one file were last compared with. */
export type Comparison = Pick<Anchor, "repo" | "path" | "checkedAgainst">;

export function readComparisons(db: Database): Comparison[] {
  return db.objects(
    "'repo', repo, 'path', path, 'checkedAgainst', checked_against",
    "FROM note_refs GROUP BY repo, path, checked_against",
  );
}

export function readAnchors(db: Database, { repo, path, checkedAgainst }: Comparison): Array<Anchor & { id: number }> {
  return db.objects(
    `'id', id, 'repo', repo, 'path', path, 'startLine', start_line, 'endLine', end_line,
     'wholeFile', ${asBoolean("whole_file")}, 'contentHash', content_hash, 'checksum', checksum,
     'neighbours', json(neighbours), 'copies', copies, 'checkedAgainst', checked_against, 'seenAt', seen_at, 'stale', ${asBoolean("stale")}`,
    "FROM note_refs WHERE repo = ? AND path = ? AND checked_against = ?",
    ...[repo, path, checkedAgainst],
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
export function noteIds(db: Database, kind: NoteKind, which: "current" | "all"): string[] {
  const from = `${WITH_SUCCESSOR} WHERE notes.kind = ? AND ? IN ('all', ${STATUS}) ORDER BY notes.number`;
  return JSON.parse(
    db.column<string>(`SELECT json_group_array(id) FROM (SELECT notes.id ${from})`, kind, which)[0] ?? "[]",
  );
}

const IN_ORDER_GIVEN = "JOIN json_each(?) AS wanted ON wanted.value = notes.id ORDER BY wanted.key";

/** A ref outside `repos` is stale: it cannot be vouched for until its repository is back. */
export function readNotes(db: Database, ids: readonly string[], repos: readonly string[]): Note[] {
  const notes = db.objects<Note>(
    `'id', notes.id, 'kind', notes.kind, 'title', notes.title, 'body', notes.body, 'category', notes.category,
     'tags', json(notes.tags), 'alternatives', json(notes.alternatives), 'status', ${STATUS},
     'supersedes', notes.supersedes, 'supersededBy', successor.id, 'resolution', notes.resolution,
     'author', notes.author, 'createdAt', notes.created_at,
     'unread', ${asBoolean("(SELECT max(unread) FROM note_refs WHERE note = notes.id)")},
     'refs', json((SELECT json_group_array(json_object('repo', repo, 'path', note_refs.path, 'startLine', start_line,
       'endLine', end_line, 'stale', ${asBoolean("stale")})) FROM note_refs WHERE note = notes.id))`,
    `${WITH_SUCCESSOR} ${IN_ORDER_GIVEN}`,
    JSON.stringify(ids),
  );
  for (const note of notes) {
    for (const ref of note.refs) ref.stale ||= !repos.includes(ref.repo);
    note.stale = note.refs.some(({ stale }) => stale);
  }
  return notes;
}

/** All the words of each note, with the paths that it cites. */
export function readWords(db: Database, ids: readonly string[]): Array<{ id: string; text: string }> {
  return db.objects(
    `'id', notes.id, 'text', concat_ws(' ', title, body, category, tags,
       (SELECT group_concat(note_refs.path, ' ') FROM note_refs WHERE note = notes.id))`,
    `FROM notes ${IN_ORDER_GIVEN}`,
    JSON.stringify(ids),
  );
}

/** For each current note, each of its tags with each repository that it cites. A category is one more tag. */
export function readTaggedRepos(db: Database): Array<{ note: string; tag: string; repo: string }> {
  return db.objects(
    "'note', notes.id, 'tag', tag.value, 'repo', repo",
    `${WITH_SUCCESSOR} JOIN note_refs ON note = notes.id
     JOIN json_each(json_insert(notes.tags, '$[#]', notes.category)) AS tag
     WHERE ${STATUS} = 'current' AND tag.value NOT NULL`,
  );
}
