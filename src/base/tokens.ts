// Exact o200k_base token counts. gpt-tokenizer supplies the vocabulary and the split pattern, but parsing
// its vocabulary costs every command 0.4 s, so the build lays it out as a table (scripts/token-table.mjs).
import { readFileSync } from "node:fs";
import { O200K_TOKEN_SPLIT_REGEX } from "gpt-tokenizer/encodingParams/constants";
import TinyQueue from "tinyqueue";
import { packageFile } from "./package.ts";

interface Vocabulary {
  /** Where each rank's token starts in `bytes`. */
  offsets: Uint32Array;
  /** Open addressing by FNV-1a; a slot holds its rank plus one. */
  slots: Uint32Array;
  bytes: Uint8Array;
}

const NO_RANK = -1;
const MAX_REMEMBERED = 100_000;
const RANK_SHIFT = 2 ** 32;

let vocabulary: Vocabulary | undefined;
const remembered = new Map<string, number>();

/** The split pattern as it reads for ASCII text, where it runs several times faster and needs no copies. */
const ASCII_PIECE =
  /[^\r\nA-Za-z0-9]?(?:[A-Z]*[a-z]+|[A-Z]+)(?:'(?:[sSdDmMtT]|[lL][lL]|[vV][eE]|[rR][eE]))?|\d{1,3}| ?[^\sA-Za-z0-9]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+/y;

/** Special-token strings count as the ordinary text that they are. */
export function countTokens(text: string): number {
  const bytes = Buffer.from(text);
  let total = 0;
  let start = 0;
  if (bytes.length === text.length) {
    for (ASCII_PIECE.lastIndex = 0; ASCII_PIECE.test(text); start = ASCII_PIECE.lastIndex) {
      total += countPiece(bytes, start, ASCII_PIECE.lastIndex);
    }
    return total;
  }
  for (const piece of text.match(O200K_TOKEN_SPLIT_REGEX) ?? []) {
    const end = start + Buffer.byteLength(piece);
    total += countPiece(bytes, start, end);
    start = end;
  }
  return total;
}

function countPiece(bytes: Buffer, start: number, end: number): number {
  vocabulary ??= loadVocabulary();
  if (rankOf(vocabulary, bytes, start, end) !== NO_RANK) return 1;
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
    if (rank === NO_RANK) return NO_RANK;
    const offset = offsets[rank] as number;
    if ((offsets[rank + 1] as number) - offset !== end - start) continue;
    let at = start;
    while (at < end && piece[at] === bytes[offset + at - start]) at++;
    if (at === end) return rank;
  }
}

/** Byte-pair encoding: joins the adjacent pair of lowest rank, leftmost first, until no pair is a token. */
function countMerged(known: Vocabulary, piece: Uint8Array): number {
  const { length } = piece;
  // A linked list of parts, each named by the offset at which it starts.
  const next = Array.from({ length }, (_, at) => at + 1);
  const previous = Array.from({ length }, (_, at) => at - 1);
  const pairRank = new Array<number>(length);
  const queue = new TinyQueue<number>();
  const rankPair = (start: number): void => {
    const end = next[next[start] as number];
    const rank = end === undefined ? NO_RANK : rankOf(known, piece, start, end);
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
