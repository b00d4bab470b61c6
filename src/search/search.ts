import { sum } from "../base/collections.ts";
import { characterBoundary, shorten } from "../base/text.ts";
import { openIfUnchanged } from "../repo/chunk-text.ts";
import { chunkAtRow, postingsOf, sizeOf } from "../repo/index-store.ts";
import type { RepoIndex } from "../repo/indexer.ts";
import { rarity, termsOf } from "../repo/terms.ts";
import { qualify, type Sources } from "../workspace/sources.ts";

export interface Hit {
  id: string;
  repo: string;
  path: string;
  startLine: number;
  endLine: number;
  score: number;
  /** The line of the chunk that matches best, and its number. */
  snippet: string;
  line: number;
}

// BM25's usual constants.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;
const MAX_TERMS = 256;
const SNIPPET_LENGTH = 200;

/**
 * The query is literal text, never syntax. Scores are BM25 over statistics pooled from every index,
 * because those that SQLite computes for separate files cannot be compared.
 */
export function search({ scope, indexes }: Sources, query: string, limit: number): Hit[] {
  const sizes = indexes.map(({ db }) => sizeOf(db));
  const total = sum(sizes, ({ chunks }) => chunks);
  const meanLength = sum(sizes, ({ length }) => length) / total;
  const scores = indexes.map(() => new Map<number, number>());
  const weights = new Map<string, number>();

  const terms = [...new Set(termsOf(query))].slice(0, MAX_TERMS);
  if (terms.length === 0) scope.host.warn("search matches words, and this query has none");
  for (const term of terms) {
    const postings = indexes.map(({ db }) => postingsOf(db, term));
    const weight = rarity(
      sum(postings, ({ length }) => length),
      total,
    );
    weights.set(term, weight);
    scores.forEach((byRow, position) => {
      for (const { row, frequency, length } of postings[position] ?? []) {
        const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / meanLength);
        byRow.set(row, (byRow.get(row) ?? 0) + (weight * frequency * (SATURATION + 1)) / (frequency + damping));
      }
    });
  }

  return indexes
    .flatMap((index, position) => [...(scores[position] ?? [])].map(([row, score]) => ({ index, row, score })))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .flatMap(({ index, row, score }) => toHit(index, row, score, weights) ?? []);
}

function toHit(index: RepoIndex, row: number, score: number, weights: ReadonlyMap<string, number>): Hit | undefined {
  const chunk = chunkAtRow(index.db, row);
  const file = chunk && openIfUnchanged(index, chunk.path);
  if (!file) return undefined;
  const { path, startLine, endLine } = chunk;
  const lines = file.maskedText(chunk).split("\n");
  const matches = lines.map((line) =>
    line.trim() ? sum(new Set(termsOf(line)), (term) => weights.get(term) ?? 0) : -1,
  );
  const best = matches.indexOf(Math.max(...matches));
  return {
    id: qualify(index, chunk).id,
    repo: index.repo.name,
    path,
    startLine,
    endLine,
    score: Number(score.toFixed(3)),
    snippet: excerpt(lines[best]?.trim() ?? "", [...weights.keys()]),
    line: startLine + best,
  };
}

/** Of a long line, the part around the first match. */
function excerpt(line: string, terms: readonly string[]): string {
  const lower = line.toLowerCase();
  const match = terms.map((term) => lower.indexOf(term)).find((at) => at >= 0) ?? 0;
  if (line.length <= SNIPPET_LENGTH || match < SNIPPET_LENGTH / 2) return shorten(line, SNIPPET_LENGTH);
  return shorten(`…${line.slice(characterBoundary(line, match - SNIPPET_LENGTH / 4))}`, SNIPPET_LENGTH);
}
