// The words of a text, as both the index and queries see them.

const WORD = /[\p{L}\p{N}\p{M}_]+/gu;
const UNSPACED = "\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{scx=Hangul}\\p{scx=Thai}";
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, "u");
const PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{Lt}\p{M}]+|\p{N}+/gu;
/** Longer words are data, such as hashes and base64. */
const MAX_WORD_LENGTH = 100;
const MAX_REMEMBERED = 50_000;

const remembered = new Map<string, string>();

/** Lower-case terms between spaces, with repeats. */
export function termText(text: string): string {
  if (remembered.size > MAX_REMEMBERED) remembered.clear();
  const words = text.match(WORD) ?? [];
  return words
    .map((word) => {
      let terms = remembered.get(word);
      if (terms === undefined) {
        terms = wordTerms(word).join(" ");
        remembered.set(word, terms);
      }
      return terms;
    })
    .join(" ");
}

export function termsOf(text: string): string[] {
  return termText(text).split(" ").filter(Boolean);
}

function wordTerms(word: string): string[] {
  return word
    .split(UNSPACED_RUN)
    .flatMap((run, index) => (index % 2 === 1 ? characterTerms(run) : identifierTerms(run)));
}

/** SetReadDeadline gives its parts, each two neighbours joined, and the whole. */
function identifierTerms(identifier: string): string[] {
  if (identifier.length > MAX_WORD_LENGTH) return [];
  const parts = (identifier.match(PART) ?? []).map((part) => part.toLowerCase());
  return [...parts, ...neighbours(parts), ...(parts.length > 2 ? [parts.join("")] : [])];
}

/** Scripts written without spaces are indexed by character and by pair. */
function characterTerms(run: string): string[] {
  const characters = [...run];
  return [...characters, ...neighbours(characters)];
}

function neighbours(parts: readonly string[]): string[] {
  return parts.slice(1).map((part, index) => parts[index] + part);
}

/** How much a term says, given that `holders` of `total` texts have it: BM25's inverse document frequency. */
export function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}
