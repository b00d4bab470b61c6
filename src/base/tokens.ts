// Exact o200k_base token counts. gpt-tokenizer supplies the vocabulary and the split pattern, but parsing
// its vocabulary costs every command 0.4 s, so the build lays it out as a table (scripts/token-table.mjs).
import { readFileSync } from "node:fs";
import { O200K_TOKEN_SPLIT_REGEX } from "gpt-tokenizer/encodingParams/constants";
import TinyQueue from "tinyqueue";
import { asciiPieceEnd } from "./ascii-pieces.ts";
import { sum } from "./collections.ts";
import { packageFile } from "./package.ts";

interface Vocabulary {
  /** Where each rank's token starts in `bytes`. */
  offsets: Uint32Array;
  /** Open addressing by FNV-1a; a slot holds its rank plus one. */
  slots: Uint32Array;
  bytes: Uint8Array;
}

/** Above every rank. */
const NO_RANK = 2 ** 20;
const SHORT_BYTES = 32;
const MAX_REMEMBERED = 100_000;
const RECENT_BYTES = 11;
const RECENT_BITS = 16;
const RANK_SHIFT = 2 ** 32;

/** No piece crosses the start of a line that has text, unless that line starts with a slash. */
const SURE_BREAK = /(?<=\n)(?=[!-.0-~]|[ \t]{1,100}[!-~])/;

let vocabulary: Vocabulary | undefined;
const recent = new Int32Array(4 << RECENT_BITS);
// For a short piece: where each part starts, and the rank of each part joined with the next.
const edges = new Int32Array(SHORT_BYTES + 2);
const ranks = new Int32Array(SHORT_BYTES + 2);
const remembered = new Map<string, number>();

/** Special-token strings count as the ordinary text that they are. */
export function countTokens(text: string): number {
  const bytes = Buffer.from(text);
  if (bytes.length === text.length) return countAscii(bytes);
  // Often only a line or two are not ASCII, and the rest can take the faster way.
  return sum(text.split(SURE_BREAK), (stretch) => {
    const own = Buffer.from(stretch);
    return own.length === stretch.length ? countAscii(own) : countUnicode(stretch, own);
  });
}

function countAscii(bytes: Buffer): number {
  let total = 0;
  for (let start = 0; start < bytes.length; ) {
    const end = asciiPieceEnd(bytes, start);
    total += countRecent(bytes, start, end);
    start = end;
  }
  return total;
}

function countUnicode(text: string, bytes: Buffer): number {
  let total = 0;
  let start = 0;
  for (const piece of text.match(O200K_TOKEN_SPLIT_REGEX) ?? []) {
    const end = start + Buffer.byteLength(piece);
    total += countRecent(bytes, start, end);
    start = end;
  }
  return total;
}

/** Most pieces are short and were met before, and one look at a small table is faster than the vocabulary. */
function countRecent(bytes: Buffer, start: number, end: number): number {
  const length = end - start;
  if (length === 1) return 1;
  if (length > RECENT_BYTES) return countPiece(bytes, start, end);
  // The piece's own bytes are the key, shifted through three words behind its length.
  let first = length;
  let second = 0;
  let third = 0;
  for (let at = start; at < end; at++) {
    third = (third << 8) | (second >>> 24);
    second = (second << 8) | (first >>> 24);
    first = (first << 8) | (bytes[at] as number);
  }
  const hash = Math.imul(first ^ Math.imul(second ^ Math.imul(third, 0x85ebca6b), 0xc2b2ae35), 0x9e3779b1);
  const slot = (hash >>> (32 - RECENT_BITS)) * 4;
  if (recent[slot] !== first || recent[slot + 1] !== second || recent[slot + 2] !== third) {
    recent[slot] = first;
    recent[slot + 1] = second;
    recent[slot + 2] = third;
    recent[slot + 3] = countPiece(bytes, start, end);
  }
  return recent[slot + 3] as number;
}

function countPiece(bytes: Buffer, start: number, end: number): number {
  vocabulary ??= loadVocabulary();
  if (rankOf(vocabulary, bytes, start, end) !== NO_RANK) return 1;
  if (end - start <= SHORT_BYTES) return countShort(vocabulary, bytes, start, end);
  if (remembered.size > MAX_REMEMBERED) remembered.clear();
  const key = bytes.toString("latin1", start, end);
  let tokens = remembered.get(key);
  if (tokens === undefined) {
    tokens = countMerged(vocabulary, bytes.subarray(start, end));
    remembered.set(key, tokens);
  }
  return tokens;
}

/** No token is shorter than a byte, so short text needs no counting. */
export function fitsTokens(text: string, maxTokens: number): boolean {
  return Buffer.byteLength(text) <= maxTokens || countTokens(text) <= maxTokens;
}

function loadVocabulary(): Vocabulary {
  const file = readFileSync(packageFile("dist/o200k.bin"));
  const offsets = new Uint32Array(file.buffer, file.byteOffset + 8, file.readUInt32LE(0) + 1);
  const slots = new Uint32Array(file.buffer, offsets.byteOffset + offsets.byteLength, file.readUInt32LE(4));
  return { offsets, slots, bytes: file.subarray(8 + offsets.byteLength + slots.byteLength) };
}

function rankOf({ offsets, slots, bytes }: Vocabulary, piece: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (piece[at] as number), 0x01000193);
  for (; ; hash++) {
    const rank = (slots[hash & (slots.length - 1)] as number) - 1;
    if (rank < 0) return NO_RANK;
    const offset = offsets[rank] as number;
    if ((offsets[rank + 1] as number) - offset !== end - start) continue;
    let at = start;
    while (at < end && piece[at] === bytes[offset + at - start]) at++;
    if (at === end) return rank;
  }
}

/** Byte-pair encoding: joins the adjacent pair of lowest rank, leftmost first, until no pair is a token. */
function countShort(known: Vocabulary, bytes: Uint8Array, start: number, end: number): number {
  let parts = end - start;
  for (let part = 0; part <= parts; part++) edges[part] = start + part;
  for (let part = 0; part < parts - 1; part++) ranks[part] = rankOf(known, bytes, start + part, start + part + 2);
  for (;;) {
    let lowest = 0;
    for (let part = 1; part < parts - 1; part++) if ((ranks[part] as number) < (ranks[lowest] as number)) lowest = part;
    if (parts === 1 || ranks[lowest] === NO_RANK) return parts;
    parts--;
    for (let part = lowest + 1; part <= parts; part++) {
      edges[part] = edges[part + 1] as number;
      ranks[part] = ranks[part + 1] as number;
    }
    for (let part = Math.max(0, lowest - 1); part <= lowest && part < parts - 1; part++) {
      ranks[part] = rankOf(known, bytes, edges[part] as number, edges[part + 2] as number);
    }
  }
}

/** The same with a queue, so that a long piece does not take quadratic time. */
function countMerged(known: Vocabulary, piece: Uint8Array): number {
  const { length } = piece;
  // A linked list of parts, each named by the offset at which it starts.
  const [next, previous, pairRank]: [number[], number[], number[]] = [[], [], []];
  for (let at = 0; at < length; at++) {
    next.push(at + 1);
    previous.push(at - 1);
    pairRank.push(NO_RANK);
  }
  const queue = new TinyQueue<number>();
  const rankPair = (start: number): void => {
    const second = next[start] as number;
    const rank = second < length ? rankOf(known, piece, start, next[second] as number) : NO_RANK;
    pairRank[start] = rank;
    if (rank !== NO_RANK) queue.push(rank * RANK_SHIFT + start);
  };
  for (let start = 0; start < length; start++) rankPair(start);

  let parts = length;
  for (let entry = queue.pop(); entry !== undefined; entry = queue.pop()) {
    const start = entry % RANK_SHIFT;
    if (pairRank[start] !== Math.floor(entry / RANK_SHIFT)) continue;
    const absorbed = next[start] as number;
    const following = next[absorbed] as number;
    pairRank[absorbed] = NO_RANK;
    next[start] = following;
    if (following < length) previous[following] = start;
    parts--;
    rankPair(start);
    if (start > 0) rankPair(previous[start] as number);
  }
  return parts;
}
