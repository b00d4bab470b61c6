// What a reader sees of a chunk that matches.
import { characterBoundary, shorten } from "../base/text.ts";
import type { Chunk } from "../repo/index-store.ts";
import type { RepoIndex } from "../repo/indexer.ts";
import { isCapitalised, wholeTerm } from "../repo/terms.ts";
import { qualify } from "../workspace/sources.ts";
import type { Query } from "./query.ts";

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

/** A place in a chunk's masked text. */
export interface Spot {
  text: string;
  offset: number;
}

const SNIPPET_LENGTH = 200;
/** Rougher than what the index goes by, which takes milliseconds to compile. */
const DEFINITION =
  /^\s*(?:\w+ ){0,4}(?:function|class|interface|type|enum|struct|trait|def|fn|func|const) (?:\(.*?\) )?(\w+)/;
/** For a line that defines a name in the query. */
const DEFINITION_FACTOR = 2;
const OTHER_CASE_FACTOR = 1.8;
/** Added for terms that are only part of the name. */
const IN_NAME = 0.5;

export function toHit(layer: RepoIndex, chunk: Chunk, score: number, spot: Spot): Hit {
  const { path, startLine, endLine } = chunk;
  return {
    id: qualify(layer, chunk).id,
    repo: layer.repo.name,
    path,
    startLine,
    endLine,
    score: Number(score.toFixed(3)),
    snippet: snippetAt(spot),
    line: startLine + spot.text.slice(0, spot.offset).split("\n").length - 1,
  };
}

/** The first match in the line whose terms weigh most. */
export function bestSpot(text: string, weights: ReadonlyMap<string, number>, { capitals }: Query): Spot {
  // Terms are looked for inside words, since splitting every line would cost more than the search.
  const starts = Array.from(weights, ([term, weight]) => ({ start: termStart(term), weight }));
  const mayMatch = new RegExp(starts.map(({ start }) => start).join("|"), "i");
  const weigh = (words: string): number => {
    const joined = words.toLowerCase().replaceAll("_", "");
    return starts.reduce((total, { start, weight }) => (joined.includes(start) ? total + weight : total), 0);
  };
  let best = { weight: 0, offset: Math.max(0, text.search(/\S/)) };
  let offset = 0;
  for (const line of text.split("\n")) {
    const column = line.search(mayMatch);
    const plain = column < 0 ? 0 : weigh(line);
    if (plain * DEFINITION_FACTOR > best.weight) {
      const name = DEFINITION.exec(line)?.[1] ?? "";
      const term = wholeTerm(name);
      const factor = capitals.get(term) === !isCapitalised(name) ? OTHER_CASE_FACTOR : DEFINITION_FACTOR;
      const weight = weights.has(term) ? plain * factor : plain + weigh(name) * IN_NAME;
      if (weight > best.weight) best = { weight, offset: offset + column };
    }
    offset += line.length + 1;
  }
  return { text, offset: best.offset };
}

/** What the words that give a term start with: "entries" gives "entry". */
export function termStart(term: string): string {
  return term.replace(/(?<=..)y$/, "");
}

export function lineAt({ text, offset }: Spot): { line: string; column: number } {
  const start = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  const end = text.indexOf("\n", offset);
  return { line: text.slice(start, end < 0 ? undefined : end), column: offset - start };
}

/** Of a long line, the part around the spot. */
export function snippetAt(spot: Spot): string {
  const { line, column } = lineAt(spot);
  if (line.trim().length <= SNIPPET_LENGTH || column < SNIPPET_LENGTH / 2) return shorten(line.trim(), SNIPPET_LENGTH);
  return shorten(`…${line.slice(characterBoundary(line, column - SNIPPET_LENGTH / 4)).trimEnd()}`, SNIPPET_LENGTH);
}
