// Which lines of a text match a query, and which of them says most.
import { sum } from "../base/collections.ts";
import { isCapitalised, stem, termsOf, wholeTerm } from "../repo/terms.ts";
import { signsOf } from "./presence.ts";
import type { Query } from "./query.ts";

export interface ShownText {
  /** With secrets masked. */
  text: string;
  /** The same with spaces for its comments and docstrings. */
  code: string;
}

export interface MatchingLine {
  /** Of the match, in the text. */
  offset: number;
  weight: number;
}

/** Rougher than what the index goes by, which takes milliseconds to compile. */
const DEFINITION =
  /^\s*(?:\w+ ){0,4}(?:function|class|interface|type|enum|struct|trait|def|fn|func|const) (?:\(.*?\) )?(\w+)/;
const IMPORT = /^\s*(?:import\b|from \S+ import\b|use |using |#include\b)|\brequire\(/;

/** For a line that defines a name in the query. */
const DEFINITION_FACTOR = 2;
const OTHER_CASE_FACTOR = 1.8;
/** Added for terms that are only part of the name. */
const IN_NAME = 0.5;
const IMPORT_FACTOR = 0.8;
/** So a remark comes before code only where it has much more of the query. */
const REMARK_FACTOR = 0.5;

/** In the order of the text. Of a query that is one identifier, a part is no match. */
export function linesWithTerms(
  { text, code }: ShownText,
  weights: ReadonlyMap<string, number>,
  { capitals, identifier }: Query,
): MatchingLine[] {
  const starts = [...weights.keys()].map(termStart);
  const signs = identifier === undefined ? undefined : signsOf(identifier);
  const termsIn = (words: string): string[] => {
    // Splitting every line would cost more than the search.
    const joined = words.normalize("NFC").toLowerCase().replaceAll("_", "");
    if (!starts.some((start) => joined.includes(start))) return [];
    const terms = new Set(termsOf(words).map(stem));
    if (signs && !signs.some((sign) => sign.every((term) => terms.has(term)))) return [];
    return [...terms].filter((term) => weights.has(term));
  };
  const weightOf = (term: string): number => weights.get(term) ?? 0;
  const weighCode = (line: string): number => {
    const plain = sum(termsIn(line), weightOf);
    const name = DEFINITION.exec(line)?.[1] ?? "";
    const term = wholeTerm(name);
    if (weights.has(term))
      return plain * (capitals.get(term) === !isCapitalised(name) ? OTHER_CASE_FACTOR : DEFINITION_FACTOR);
    return plain * (IMPORT.test(line) ? IMPORT_FACTOR : 1) + sum(termsIn(name), weightOf) * IN_NAME;
  };

  let next = 0;
  return text.split("\n").flatMap((line) => {
    const start = next;
    next += line.length + 1;
    const terms = termsIn(line);
    if (terms.length === 0) return [];
    const heaviest = terms.reduce((best, term) => (weightOf(term) > weightOf(best) ? term : best));
    const column = line.search(new RegExp([...termStart(heaviest)].join("_*"), "i"));
    const weight = Math.max(weighCode(code.slice(start, next - 1)), sum(terms, weightOf) * REMARK_FACTOR);
    return { offset: start + Math.max(0, column), weight };
  });
}

/** For the matches of a pattern. Each `defines` if its line defines what was matched. */
export function linesAt(
  { text, code }: ShownText,
  places: ReadonlyArray<{ offset: number; defines: boolean }>,
): MatchingLine[] {
  return places.map(({ offset, defines }) => {
    const { line, column } = lineAt({ text, offset });
    // A match may start in the white space before its words.
    const first = offset + Math.max(0, line.slice(column).search(/\S/));
    if (code[first] !== text[first]) return { offset, weight: REMARK_FACTOR };
    return { offset, weight: defines ? DEFINITION_FACTOR : IMPORT.test(line) ? IMPORT_FACTOR : 1 };
  });
}

/** What the words that give a term start with: "entries" gives "entry". */
export function termStart(term: string): string {
  return term.replace(/(?<=..)y$/, "");
}

/** A place in a masked text. */
export interface Spot {
  text: string;
  offset: number;
}

export function lineAt({ text, offset }: Spot): { line: string; column: number } {
  const start = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  const end = text.indexOf("\n", offset);
  return { line: text.slice(start, end < 0 ? undefined : end), column: offset - start };
}
