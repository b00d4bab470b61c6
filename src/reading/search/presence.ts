// Whether what a short query names is there at all. Without this, an unknown identifier would match by its parts.

import { MARKS, partsOf, type RepoIndex, stem, wholeTerm } from "../index/index.ts";
import { type CandidateChunk, type Evidence, gatherEvidence } from "./evidence.ts";
import type { Query } from "./query.ts";

/**
 * The sets of terms, of which a text that has the word has one in full. It stands there by itself, or inside a longer
 * identifier, which has a term for each two neighbouring parts.
 */
export function signsOf(word: string): string[][] {
  const parts = partsOf(word);
  const pairs = parts.slice(1).map((part, at) => stem(parts[at] + part));
  return pairs.length > 1 ? [[wholeTerm(word)], pairs] : [[wholeTerm(word)]];
}

/** The chunks that have a word, in their text or in their file's path. */
export function chunksWith({ of }: Evidence, word: string): Set<CandidateChunk> {
  const holdersOf = (term: string): CandidateChunk[] => {
    const { counted, marked } = of(term);
    return counted
      .flatMap(({ chunks }) => chunks)
      .concat([MARKS.module, MARKS.inFileName, MARKS.inFolder].flatMap(marked));
  };
  const inBoth = (some: CandidateChunk[], others: CandidateChunk[]): CandidateChunk[] => {
    const kept = new Set(others);
    return some.filter((chunk) => kept.has(chunk));
  };
  return new Set(signsOf(word).flatMap((terms) => terms.map(holdersOf).reduce(inBoth)));
}

/** The words that a short query names and no wanted file has. */
export function absentWords(
  layers: readonly RepoIndex[],
  { literals }: Query,
  isWanted: (repo: string, path: string) => boolean,
): string[] {
  if (literals.length === 0) return [];
  const joined = literals.join("_");
  const evidence = gatherEvidence(layers, [joined, ...literals].flatMap(signsOf).flat());
  const isPresent = (word: string): boolean =>
    [...chunksWith(evidence, word)].some(({ file }) => isWanted(file.layer.repo.name, file.path));
  // read-deadline is there if readDeadline is.
  return isPresent(joined) ? [] : literals.filter((word) => !isPresent(word));
}
