// o200k_base's split pattern as it reads for ASCII, where this loop is several times faster than the expression:
//   [^\r\nA-Za-z0-9]?([A-Z]*[a-z]+|[A-Z]+)('(?i:s|d|m|t|ll|ve|re))? | \d{1,3} | ␣?[^\sA-Za-z0-9]+[\r\n/]* | \s*[\r\n]+ | \s+(?!\S) | \s+

const LOWER = 1;
const UPPER = 2;
const DIGIT = 4;
const NEWLINE = 8;
const BLANK = 16;
const SYMBOL = 32;
const SLASH = 64;

const KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z]/.test(character)) return LOWER;
  if (/[A-Z]/.test(character)) return UPPER;
  if (/\d/.test(character)) return DIGIT;
  if (/[\r\n]/.test(character)) return NEWLINE;
  if (/\s/.test(character)) return BLANK;
  return character === "/" ? SYMBOL | SLASH : SYMBOL;
});

const SPACE = 0x20;
const APOSTROPHE = 0x27;
const CONTRACTION = /^'(?:[sdmt]|ll|ve|re)/i;

function kindAt(bytes: Buffer, at: number): number {
  return at < bytes.length ? (KINDS[bytes[at] as number] as number) : 0;
}

function skip(bytes: Buffer, from: number, kinds: number): number {
  let at = from;
  while (kindAt(bytes, at) & kinds) at++;
  return at;
}

/** Where the piece that begins at `start` ends. */
export function asciiPieceEnd(bytes: Buffer, start: number): number {
  const first = kindAt(bytes, start);
  const second = kindAt(bytes, start + 1);
  if (first & (LOWER | UPPER)) return wordEnd(bytes, start);
  if (first & (BLANK | SYMBOL) && second & (LOWER | UPPER)) return wordEnd(bytes, start + 1);
  if (first & DIGIT) return start + (second & DIGIT ? (kindAt(bytes, start + 2) & DIGIT ? 3 : 2) : 1);
  if (first & SYMBOL || (bytes[start] === SPACE && second & SYMBOL)) {
    return skip(bytes, skip(bytes, start + 1, SYMBOL), NEWLINE | SLASH);
  }

  const end = skip(bytes, start, BLANK | NEWLINE);
  for (let at = end; at > start; at--) if (kindAt(bytes, at - 1) & NEWLINE) return at;
  // The last blank goes with what follows it.
  return end === bytes.length || end === start + 1 ? end : end - 1;
}

function wordEnd(bytes: Buffer, start: number): number {
  const end = skip(bytes, skip(bytes, start, UPPER), LOWER);
  if (end === bytes.length || bytes[end] !== APOSTROPHE) return end;
  return end + (CONTRACTION.exec(bytes.toString("latin1", end, end + 3))?.[0].length ?? 0);
}
