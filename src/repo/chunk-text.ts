// The text of indexed chunks, as it leaves Auwai, and what it costs in tokens.
import { groupBy } from "../base/collections.ts";
import { AuwaiError } from "../base/errors.ts";
import type { Host } from "../base/host.ts";
import { maskSpan, secretsIn } from "../base/secrets.ts";
import { printable } from "../base/text.ts";
import { countTokens } from "../base/tokens.ts";
import {
  type Chunk,
  findFile,
  type IndexedFile,
  readTokenCounts,
  type TokenCount,
  writeTokenCount,
} from "./index-store.ts";
import type { RepoIndex } from "./indexer.ts";
import { loadSource } from "./source.ts";

export interface OpenFile extends IndexedFile {
  /** Unmasked: for comparing, never for showing. */
  rawText: string;
  maskedText(chunk: Chunk): string;
  secretCount(chunk: Chunk): number;
}

export function openFile(index: RepoIndex, path: string): OpenFile {
  const file = openIfUnchanged(index, path);
  if (file) return file;
  const hint = "run the command again; if the file is written all the time, list it in .gitignore or .auwaiignore";
  throw new AuwaiError("stale", `${index.repo.name}:${path} changed while it was being read`, hint);
}

/** Offsets in the index hold only for the indexed content, so a file that has changed since gives nothing. */
export function openIfUnchanged(index: RepoIndex, path: string): OpenFile | undefined {
  const file = findFile(index.db, path);
  const source = loadSource(index.repo.path, path);
  if (!file || "skipped" in source || source.hash !== file.hash) return undefined;
  return {
    ...file,
    rawText: source.text,
    maskedText: ({ start, end }) => maskSpan(source.text, [start, end], file.secrets),
    secretCount: ({ start, end }) => secretsIn([start, end], file.secrets).length,
  };
}

/**
 * A chunk's text on lines of its own. The tokenizer always breaks between a digit and a newline, and between
 * a newline and "=", so under a header of that shape its count adds up exactly with its neighbours'.
 */
export function frame(text: string): string {
  return printable(`\n${text}${text.endsWith("\n") ? "" : "\n"}`);
}

/** Counts what the index has not counted yet, and keeps the result there. A file that changes meanwhile gets no counts. */
export function tokenCounts(host: Host, index: RepoIndex, chunks: readonly Chunk[]): Map<string, TokenCount> {
  const counts = readTokenCounts(index.db);
  const uncounted = chunks.filter(({ id }) => !counts.has(id));
  const byFile = [...groupBy(uncounted, ({ path }) => path)];
  byFile.forEach(([path, inFile], position) => {
    const file = openIfUnchanged(index, path);
    if (file) for (const chunk of inFile) counts.set(chunk.id, countChunk(file.maskedText(chunk)));
    host.progress({ label: `Counting tokens in ${index.repo.name}`, done: position + 1, total: byFile.length });
  });
  if (uncounted.length > 0) {
    index.db.transaction(() => {
      for (const { id } of uncounted) if (counts.has(id)) writeTokenCount(index.db, id, counts.get(id) as TokenCount);
    });
  }
  return counts;
}

function countChunk(text: string): TokenCount {
  const tokens = countTokens(text);
  const framed = frame(text);
  // The added newline is one token, unless it joins blank lines that open the text.
  const isOnlyPrefixed = framed === `\n${text}` && !/^[\s\u0085]*[\r\n]/.test(text);
  return { tokens, framedTokens: isOnlyPrefixed ? tokens + 1 : countTokens(framed) };
}
