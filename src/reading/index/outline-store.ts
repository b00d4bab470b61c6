// What the map has worked out about a text. It is kept by content, so it outlasts a rename or a branch switch.
import type { Database } from "../../base/index.ts";

export interface OutlineKey {
  /** What was worked out. */
  part: string;
  hash: string;
  language: string;
}

export function readOutline<T>(db: Database, { part, hash, language }: OutlineKey): T | undefined {
  const sql = "SELECT content FROM outlines WHERE part = ? AND hash = ? AND language = ?";
  const [content] = db.column<string>(sql, part, hash, language);
  return content === undefined ? undefined : JSON.parse(content);
}

/** Reads all of one part at once, and gives the function that looks one up. */
export function readOutlines<T>(db: Database, part: string): (key: OutlineKey) => T | undefined {
  const sql = "SELECT hash || language AS key, content FROM outlines WHERE part = ?";
  const contents = new Map(
    db.all<{ key: string; content: string }>(sql, part).map(({ key, content }) => [key, content]),
  );
  return ({ hash, language }) => {
    const content = contents.get(hash + language);
    return content === undefined ? undefined : JSON.parse(content);
  };
}

export function writeOutline(db: Database, { part, hash, language }: OutlineKey, content: unknown): void {
  db.run("INSERT OR REPLACE INTO outlines VALUES (?, ?, ?, ?)", part, hash, language, JSON.stringify(content));
}

/** Forgets the texts that no file has now, once they outnumber the files. */
export function pruneOutlines(db: Database): void {
  const unused = "FROM outlines WHERE hash NOT IN (SELECT hash FROM files WHERE hash NOT NULL)";
  if (db.get(`SELECT 1 WHERE (SELECT count(*) ${unused}) > (SELECT count(*) FROM files)`)) db.run(`DELETE ${unused}`);
}
