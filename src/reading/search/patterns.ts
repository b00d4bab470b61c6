// Regular expressions and exact phrases, and running them without the risk of never coming back.
import { createContext, Script } from "node:vm";
import { AuwaiError, advise, mentionField, messageOf, offerAgain } from "../../base/index.ts";
import { isUnspaced, partsOf, stem, termsOf, wholeTerm, wordsOf } from "../index/index.ts";

export interface Pattern {
  expression: RegExp;
  /** Terms that every file with a match has in the index. */
  needs: string[];
}

const MAX_PATTERN_LENGTH = 2000;
const MAX_NEEDS = 8;
const TIME_LIMIT_MS = 3000;
const FOREIGN_ESCAPES: Record<string, string> = {
  "\\A": "^",
  "\\z": "$",
  "\\Z": "$",
  "\\h": "[ \\t]",
  "\\R": "\\r?\\n",
  "\\K": "(?<=...)",
  "\\Q": "--exact",
};

/** JavaScript's syntax, with ^ and $ at each line. A leading (?i) ignores case, as in most other dialects. */
export function regexPattern(typed: string): Pattern {
  refuseIfLong(typed);
  const source = typed.replace(/^\(\?i\)/, "");
  const flags = source === typed ? "gm" : "gim";
  refuseIfForeign(source);
  try {
    // Unicode mode refuses escapes such as \- and \", which other tools take, so it is used only where it is needed.
    const isUnicode = /\\[pPu]\{|[\ud800-\udbff]/.test(source);
    return { expression: new RegExp(source, isUnicode ? `${flags}u` : flags), needs: [] };
  } catch (error) {
    const problem = messageOf(error).split(": ").at(-1)?.toLowerCase();
    const hint = advise`correct it, or find the text as it is with ${offerAgain({ regex: undefined, exact: true })}`;
    throw new AuwaiError("bad_value", `the query is not a regular expression: ${problem}`, hint);
  }
}

/** JavaScript would take these as plain letters, and find nothing. */
function refuseIfForeign(source: string): void {
  for (const [token] of source.matchAll(/\\.|\[:\^?[a-z]+:\]/gs)) {
    const instead = token.startsWith("[") ? "a class such as [A-Za-z] or \\d" : FOREIGN_ESCAPES[token];
    if (instead) throw new AuwaiError("bad_value", `${token} is not JavaScript's syntax`, `use ${instead}`);
  }
}

/** Whole words in this order, in any case. Any white space matches any other, line ends included. */
export function phrasePattern(phrase: string): Pattern {
  refuseIfLong(phrase);
  const words = wordsOf(phrase);
  const edge = (word: string | undefined, isAtEdge: (word: string) => boolean, guard: string): string =>
    word !== undefined && isAtEdge(word) && !isUnspaced(word) ? guard : "";
  // Unspaced script ends a word, so only letters with case, and digits, can continue one.
  const letter = String.raw`[\p{Ll}\p{Lu}\p{N}_]`;
  const source = [
    edge(words[0], (word) => phrase.startsWith(word), `(?<!${letter})`),
    phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"),
    edge(words.at(-1), (word) => phrase.endsWith(word), `(?!${letter})`),
  ];
  const needs = words.flatMap((word) => {
    if (isUnspaced(word)) return termsOf(word).map(stem);
    return /^\w+$/.test(word) ? wholeTerm(word) || [] : [];
  });
  return {
    expression: new RegExp(source.join(""), "giu"),
    needs: [...new Set(needs)].sort((a, b) => b.length - a.length).slice(0, MAX_NEEDS),
  };
}

/** Any of these identifiers, in any case, and with its parts joined in any way. */
export function identifierPattern(words: readonly string[]): Pattern {
  const spellings = words.map((word) => partsOf(word).join("[_ -]?"));
  return { expression: new RegExp(`(?:${spellings.join("|")})(?!\\d)`, "gi"), needs: [] };
}

function refuseIfLong(text: string): void {
  if (text.length <= MAX_PATTERN_LENGTH) return;
  throw new AuwaiError(
    "bad_value",
    "a phrase or a pattern may have up to 2,000 characters",
    "shorten it, or search for its words",
  );
}

/** Gives a function that runs matching for a bounded time. Only a script can be stopped in the middle of a match. */
export function timeLimited(timeout = TIME_LIMIT_MS): <T>(work: () => T) => T {
  const [script, context] = [new Script("work()"), createContext({})];
  return (work) => {
    try {
      return script.runInContext(Object.assign(context, { work }), { timeout });
    } catch (error) {
      // It comes from the script's context, so it is no instance of this one's Error.
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      throw new AuwaiError(
        "unsupported",
        "the pattern needs more than 3 seconds for a megabyte of text",
        advise`avoid a repeat inside a repeat, as in (a+)+, or leave out files with very long lines: ${mentionField("path", ["GLOB"])}`,
      );
    }
  };
}
