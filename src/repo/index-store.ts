// The tables of a repository's index. It holds no source text, and can always be rebuilt from the files.
import { randomUUID } from "node:crypto";
import type { Span } from "../base/secrets.ts";
import type { Database, Migrations } from "../base/sqlite.ts";
import type { Cut } from "./chunker.ts";
import type { FileKind } from "./kinds.ts";

/** Never migrated: any change to the tables, the cuts or the terms takes a new number, and old indexes are rebuilt. */
const LAYOUT = 1;

export const INDEX_TABLES: Migrations = [
  `CREATE TABLE about (layout INTEGER NOT NULL, generation TEXT NOT NULL) STRICT;
   INSERT INTO about VALUES (${LAYOUT}, '');
   CREATE TABLE files (
     id INTEGER PRIMARY KEY,
     path TEXT NOT NULL UNIQUE,
     stamp TEXT NOT NULL,
     added_at INTEGER NOT NULL,
     skipped TEXT,
     hash TEXT,
     kind TEXT NOT NULL,
     notice TEXT,
     secrets TEXT NOT NULL
   ) STRICT;
   CREATE TABLE chunks (
     row INTEGER PRIMARY KEY AUTOINCREMENT,
     id TEXT NOT NULL UNIQUE,
     file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
     start_offset INTEGER NOT NULL,
     end_offset INTEGER NOT NULL,
     start_line INTEGER NOT NULL,
     end_line INTEGER NOT NULL,
     heading TEXT NOT NULL,
     tokens INTEGER,
     framed_tokens INTEGER
   ) STRICT;
   CREATE INDEX chunks_by_file ON chunks (file);
   CREATE VIRTUAL TABLE terms USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'ascii');
   INSERT INTO terms (terms, rank) VALUES ('hashsize', 16000000);
   CREATE VIRTUAL TABLE occurrences USING fts5vocab (terms, instance);`,
];

export interface IndexedFile {
  path: string;
  /** Why it has no text. Null for a file that can be read. */
  skipped: string | null;
  hash: string | null;
  kind: FileKind;
  notice: string | null;
  secrets: Span[];
}

export interface Chunk extends Cut {
  path: string;
}

export interface TokenCount {
  /** Of the masked text. */
  tokens: number;
  /** Of that text as it is printed under a header. */
  framedTokens: number;
}

export interface FileEntry extends IndexedFile {
  /** Changes whenever the file may have. */
  stamp: string;
  chunks: Array<Cut & { heading: string; terms: string }>;
}

const FILE = "'path', path, 'skipped', skipped, 'hash', hash, 'kind', kind, 'notice', notice, 'secrets', json(secrets)";
const CHUNK = `'id', chunks.id, 'path', path, 'start', start_offset, 'end', end_offset,
  'startLine', start_line, 'endLine', end_line`;
const FROM_CHUNKS = "FROM chunks JOIN files ON files.id = chunks.file";
/** Folder by folder: "a/b" sorts before "a.txt". */
const TREE_ORDER = "replace(path, '/', char(1))";

export function hasCurrentLayout(db: Database): boolean {
  return db.column("SELECT layout FROM about")[0] === LAYOUT;
}

/** Changes whenever any file may have. */
export function generationOf(db: Database): string {
  return db.column<string>("SELECT generation FROM about")[0] ?? "";
}

/** Once for a whole batch: a statement that may touch several rows makes FTS5 flush. */
export function startGeneration(db: Database): void {
  db.run("UPDATE about SET generation = ?", randomUUID());
}

export function readStamps(db: Database): Map<string, string> {
  const rows = db.objects<{ path: string; stamp: string }>("'path', path, 'stamp', stamp", "FROM files");
  return new Map(rows.map(({ path, stamp }) => [path, stamp]));
}

export function restamp(db: Database, path: string, stamp: string): void {
  db.update("files", { path }, { stamp });
}

export function writeFile(db: Database, entry: FileEntry): void {
  const [addedAt = Date.now()] = db.column<number>("SELECT added_at FROM files WHERE path = ?", entry.path);
  removeFile(db, entry.path);
  const { chunks, ...fields } = entry;
  const file = db.insert("files", { ...fields, addedAt });
  for (const { start, end, terms, ...chunk } of chunks) {
    const rowid = db.insert("chunks", { ...chunk, file, startOffset: start, endOffset: end });
    db.insert("terms", { rowid, text: terms });
  }
}

export function removeFile(db: Database, path: string): void {
  for (const row of db.column<number>("SELECT row FROM chunks JOIN files ON files.id = file WHERE path = ?", path)) {
    db.run("DELETE FROM terms WHERE rowid = ?", row);
  }
  for (const id of db.column<number>("SELECT id FROM files WHERE path = ?", path)) {
    db.run("DELETE FROM files WHERE id = ?", id);
  }
}

export function allFiles(db: Database): IndexedFile[] {
  return db.objects(FILE, `FROM files ORDER BY ${TREE_ORDER}`);
}

export function findFile(db: Database, path: string): IndexedFile | undefined {
  return db.objects<IndexedFile>(FILE, "FROM files WHERE path = ?", path)[0];
}

/** By path, for the files that have text. */
export function fileHashes(db: Database): Map<string, string> {
  const rows = db.objects<{ path: string; hash: string }>(
    "'path', path, 'hash', hash",
    "FROM files WHERE hash NOT NULL",
  );
  return new Map(rows.map(({ path, hash }) => [path, hash]));
}

export function filesAddedSince(db: Database, time: number): IndexedFile[] {
  return db.objects(FILE, "FROM files WHERE added_at >= ? AND skipped IS NULL", time);
}

/** Each file's chunks are in order. */
export function allChunks(db: Database): Chunk[] {
  return db.objects(CHUNK, `${FROM_CHUNKS} ORDER BY row`);
}

export function chunksOfFile(db: Database, path: string): Chunk[] {
  return db.objects(CHUNK, `${FROM_CHUNKS} WHERE path = ? ORDER BY row`, path);
}

export function findChunk(db: Database, id: string): Chunk | undefined {
  return db.objects<Chunk>(CHUNK, `${FROM_CHUNKS} WHERE chunks.id = ?`, id)[0];
}

export function chunkAtRow(db: Database, row: number): Chunk | undefined {
  return db.objects<Chunk>(CHUNK, `${FROM_CHUNKS} WHERE row = ?`, row)[0];
}

export function allHeadings(db: Database): Map<string, string> {
  const rows = db.objects<{ id: string; heading: string }>("'id', id, 'heading', heading", "FROM chunks");
  return new Map(rows.map(({ id, heading }) => [id, heading]));
}

export function readTokenCounts(db: Database): Map<string, TokenCount> {
  const rows = db.objects<TokenCount & { id: string }>(
    "'id', id, 'tokens', tokens, 'framedTokens', framed_tokens",
    "FROM chunks WHERE tokens IS NOT NULL",
  );
  return new Map(rows.map((row) => [row.id, row]));
}

export function writeTokenCount(db: Database, id: string, { tokens, framedTokens }: TokenCount): void {
  db.update("chunks", { id }, { tokens, framedTokens });
}

export interface IndexSize {
  files: number;
  chunks: number;
  /** Of all chunks together, in characters. */
  length: number;
}

export function sizeOf(db: Database): IndexSize {
  return db.get<IndexSize>(
    `SELECT (SELECT count(*) FROM files WHERE skipped IS NULL) AS files, count(*) AS chunks,
       total(end_offset - start_offset) AS length FROM chunks`,
  ) as IndexSize;
}

/** For each chunk that holds a term: its row, how often the term occurs, and the chunk's length. */
export function postingsOf(db: Database, term: string): Array<{ row: number; frequency: number; length: number }> {
  return db.objects(
    "'row', row, 'frequency', frequency, 'length', end_offset - start_offset",
    "FROM (SELECT doc, count(*) AS frequency FROM occurrences WHERE term = ? GROUP BY doc) JOIN chunks ON row = doc",
    term,
  );
}
