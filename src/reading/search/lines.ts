// Which lines of a text match a query, and which of them says most.
import { sum } from "../../base/index.ts";
import { isCapitalised, stem, termsOf, wholeTerm } from "../index/index.ts";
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
const ROUGH_WORD = /[\w\x80-\uffff]+/g;
const IMPORT = /^\s*(?:import\b|from \S+ import\b|use |using |#include\b)|\brequire\(/;

/** For a line that defines a name in the query. */
const DEFINITION_FACTOR = 2;
const OTHER_CASE_FACTOR = 1.8;
/** Added for terms that are only part of the name. */
const IN_NAME = 0.5;
const IMPORT_FACTOR = 0.8;
/** So a remark comes before code only where it has much more of the query. */
const REMARK_FACTOR = 0.5;

/** Gives the function that finds them in a text, in its order. Of a query that is one identifier, a part is no match. */
export function linesWithTerms(
  weights: ReadonlyMap<string, number>,
  { capitals, identifier }: Query,
): (shown: ShownText) => MatchingLine[] {
  const weightOf = (term: string): number => weights.get(term) ?? 0;
  const signs = identifier === undefined ? undefined : signsOf(identifier);
  const starts = [...weights.keys()].map(termStart);
  // Splitting every word would cost more than the search.
  const mayMatch = (words: string): boolean => {
    const joined = words.normalize("NFC").toLowerCase().replaceAll("_", "");
    return starts.some((start) => joined.includes(start));
  };
  const known = new Map<string, string[]>();
  const termsOfWord = (word: string): string[] => {
    if (!known.has(word)) {
      const terms = mayMatch(word) ? termsOf(word).map(stem) : [];
      const isWhole = !signs || signs.some((sign) => sign.every((term) => terms.includes(term)));
      known.set(word, isWhole ? terms.filter((term) => weights.has(term)) : []);
    }
    return known.get(word) as string[];
  };
  const termsIn = (words: string): string[] =>
    mayMatch(words) ? [...new Set(words.match(ROUGH_WORD)?.flatMap(termsOfWord))] : [];

  const weighCode = (line: string, terms: readonly string[]): number => {
    const plain = sum(terms, weightOf);
    const name = DEFINITION.exec(line)?.[1];
    if (name === undefined) return plain * (IMPORT.test(line) ? IMPORT_FACTOR : 1);
    const term = wholeTerm(name);
    if (!weights.has(term)) return plain + sum(termsIn(name), weightOf) * IN_NAME;
    return plain * (capitals.get(term) === !isCapitalised(name) ? OTHER_CASE_FACTOR : DEFINITION_FACTOR);
  };
  const columnIn = (line: string, terms: readonly string[]): number => {
    const heaviest = terms.reduce((best, term) => (weightOf(term) > weightOf(best) ? term : best));
    const word = line.match(ROUGH_WORD)?.find((each) => termsOfWord(each).includes(heaviest)) ?? "";
    return line.indexOf(word) + Math.max(0, word.toLowerCase().indexOf(termStart(heaviest)));
  };

  return ({ text, code }) => {
    let next = 0;
    return text.split("\n").flatMap((line) => {
      const start = next;
      next += line.length + 1;
      const terms = termsIn(line);
      if (terms.length === 0) return [];
      const own = code.slice(start, next - 1);
      const asCode = weighCode(own, own === line ? terms : termsIn(own));
      return { offset: start + columnIn(line, terms), weight: Math.max(asCode, sum(terms, weightOf) * REMARK_FACTOR) };
    });
  };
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
