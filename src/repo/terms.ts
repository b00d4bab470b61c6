// The words of a text, as both the index and queries see them.
// This runs over every character that is indexed, so it is one pass with no regular expression per word.

const OTHER = 1;
const UNDERSCORE = 2;
const LOWER = 3;
const UPPER = 4;
const DIGIT = 5;
/** A script that is written without spaces. */
const UNSPACED = 6;

const CLASS_PATTERNS: ReadonlyArray<[number, RegExp]> = [
  [UNDERSCORE, /_/],
  [UNSPACED, /(?=[\p{L}\p{M}])[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}]/u],
  [UPPER, /\p{Lu}/u],
  [LOWER, /[\p{L}\p{M}]/u],
  [DIGIT, /\p{N}/u],
];
/** Longer identifiers are data, such as hashes and base64. */
const MAX_IDENTIFIER_LENGTH = 100;
/** A character is written in at most four terms, each of which may add a space. */
const MAX_GROWTH = 8;
const SPACE = 0x20;

/** By code point, filled as they are met. */
const classes = new Uint8Array(0x110000);
let output = new Uint16Array(0);

function classOf(codePoint: number): number {
  classes[codePoint] ||=
    CLASS_PATTERNS.find(([, pattern]) => pattern.test(String.fromCodePoint(codePoint)))?.[0] ?? OTHER;
  return classes[codePoint];
}

/**
 * Lower-case terms, each followed by a space. SetReadDeadline gives its parts, each two neighbours joined,
 * and the whole. A run of unspaced script gives each character and each pair.
 */
export function termText(text: string): string {
  if (output.length < text.length * MAX_GROWTH) output = new Uint16Array(text.length * MAX_GROWTH);
  const out = output;
  let length = 0;
  const emit = (start: number, end: number): void => {
    for (let at = start; at < end; at++) if (text[at] !== "_") out[length++] = text.charCodeAt(at);
    out[length++] = SPACE;
  };
  // Where each part of the current word starts.
  const starts: number[] = [];
  let parts = 0;
  const endWord = (end: number, isUnspaced: boolean): void => {
    starts[parts] = end;
    if (isUnspaced || end - (starts[0] as number) <= MAX_IDENTIFIER_LENGTH) {
      for (let part = 0; part < parts; part++) emit(starts[part] as number, starts[part + 1] as number);
      for (let part = 1; part < parts; part++) emit(starts[part - 1] as number, starts[part + 1] as number);
      if (parts > 2 && !isUnspaced) emit(starts[0] as number, end);
    }
    parts = 0;
  };

  let previous = OTHER;
  for (let at = 0; at < text.length; at++) {
    const codePoint = text.codePointAt(at) as number;
    const current = classOf(codePoint);
    if (parts > 0 && (current === OTHER || (current === UNSPACED) !== (previous === UNSPACED)))
      endWord(at, previous === UNSPACED);
    if (current === LOWER && previous === UPPER) {
      // In HTTPServer, the last capital opens the next part.
      if (at - 1 > (starts[parts - 1] as number) && classOf(text.charCodeAt(at - 1)) === UPPER)
        starts[parts++] = at - 1;
    } else if (current > UNDERSCORE && (current !== previous || current === UNSPACED)) starts[parts++] = at;
    if (codePoint > 0xffff) at++;
    previous = current;
  }
  if (parts > 0) endWord(text.length, previous === UNSPACED);
  return Buffer.from(out.buffer, 0, length * 2)
    .toString("utf16le")
    .toLowerCase();
}

export function termsOf(text: string): string[] {
  return termText(text).split(" ").slice(0, -1);
}

/** How much a term says, given that `holders` of `total` texts have it: BM25's inverse document frequency. */
export function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}
