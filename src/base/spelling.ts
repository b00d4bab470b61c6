// What someone probably meant by a name that does not exist.
import compare from "damerau-levenshtein";
import { type Advice, advise } from "./advice.ts";
import { someOf } from "./text.ts";

/** How much further off than a slip of one key a name is when only a part of it was typed. */
const PARTIAL = 1.5;

/** The nearest of `known`, if any is near. Numbers are never corrected: read-7 is no misspelling of read-1. */
export function closest(typed: string, known: Iterable<string>): string[] {
  const near = [...new Set(known)]
    .map((name) => ({ name, distance: distance(typed.toLowerCase(), name.toLowerCase()) }))
    .filter((each) => Number.isFinite(each.distance));
  const least = near.reduce((low, each) => Math.min(low, each.distance), Number.POSITIVE_INFINITY);
  return near.filter((each) => each.distance === least).map(({ name }) => name);
}

/** `hint`, led by the guesses if there are any. */
export function withGuesses(guesses: readonly string[], hint: Advice): Advice {
  if (guesses.length === 0) return hint;
  const listed = guesses.length === 2 ? guesses.join(" or ") : someOf(guesses, 4);
  return advise`did you mean ${guesses.length > 2 ? "one of " : ""}${listed}? If not, ${hint}`;
}

function distance(typed: string, name: string): number {
  const [typedNumber, number] = [typed, name].map((text) => /\d+$/.exec(text.slice(-20))?.[0]);
  if (typedNumber !== undefined && number !== undefined && typedNumber !== number) return Number.POSITIVE_INFINITY;
  const allowed = typed.length > 7 ? 2 : 1;
  const steps = Math.abs(typed.length - name.length) > allowed ? allowed + 1 : compare(typed, name).steps;
  if (steps <= allowed && steps < name.length) return steps;
  const sharesStart = Math.min(typed.length, name.length) > 2 && (name.startsWith(typed) || typed.startsWith(name));
  return sharesStart || name.split(/[-_.]/).includes(typed) ? PARTIAL : Number.POSITIVE_INFINITY;
}
