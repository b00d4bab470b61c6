// Counts the terms of a text, and writes them out as bytes. This passes over every character that is indexed, and source
// repeats its words, so each distinct word is split and stemmed once. All else is lookups in flat arrays: with strings
// and a Map, waiting for memory took longer than the rest of indexing.
import { stem, termsOf } from "./terms.ts";

const SLOTS = 2 ** 18;
const RECORD_WORDS = 2 ** 21;
/** More than any chunk can add, or print. */
const SLOTS_PER_TEXT = 2 ** 15;
const WORDS_PER_TEXT = 2 ** 17;

/** Every character outside ASCII is taken in too, and `termsOf` sorts those out. */
const IN_WORD = Uint8Array.from({ length: 256 }, (_, code) =>
  Number(code > 127 || /\w/.test(String.fromCharCode(code))),
);

// Words and terms are known by a 64-bit hash. A slot holds its two halves, and the place of a record.
const [LOW, HIGH, RECORD, FIELDS] = [0, 1, 2, 3];
const slots = new Int32Array(SLOTS * FIELDS);
// A record holds a count for the current text, a size, and then a word's terms or a term's bytes. None is at 0.
const [COUNT, SIZE, BODY] = [0, 1, 2];
const records = new Int32Array(RECORD_WORDS);
const recordBytes = Buffer.from(records.buffer);
const input = Buffer.alloc(WORDS_PER_TEXT);
const output = Buffer.alloc(WORDS_PER_TEXT * 4);
let usedSlots = 0;
let nextRecord = 1;

// They keep a term apart from the word that is spelt like it.
const WORD_SEED = 0x811c9dc5 | 0;
const TERM_SEED = 0x2545f491;

/** Each distinct term in UTF-8, followed by what `suffixOf` gives for its count. The text is at most a chunk. */
export function listTerms(text: string, suffixOf: (count: number) => string): Buffer {
  // Memory must not grow with the repository.
  if (usedSlots + SLOTS_PER_TEXT > SLOTS * 0.8 || nextRecord + WORDS_PER_TEXT > RECORD_WORDS) {
    slots.fill(0);
    [usedSlots, nextRecord] = [0, 1];
  }
  let length = 0;
  for (const term of countTerms(countWords(text))) {
    const start = (term + BODY) * 4;
    const end = start + field(term, SIZE);
    for (let at = start; at < end; at++) output[length++] = recordBytes[at] as number;
    const suffix = suffixOf(field(term, COUNT));
    for (let at = 0; at < suffix.length; at++) output[length++] = suffix.charCodeAt(at);
    records[term + COUNT] = 0;
  }
  return Buffer.from(output.subarray(0, length));
}

function field(record: number, offset: number): number {
  return records[record + offset] as number;
}

/** The records of the text's words, each once, with their counts filled in. */
function countWords(text: string): number[] {
  const words: number[] = [];
  const length = input.write(text);
  input[length] = 0;
  for (let end = 0; end < length; end++) {
    const start = end;
    let low = WORD_SEED;
    let high = 0;
    for (let code = input[end] as number; IN_WORD[code] === 1; code = input[++end] as number) {
      low = mixLow(low, code);
      high = mixHigh(high, code);
    }
    if (end === start) continue;
    const slot = slotFor(low, high);
    const word = slots[slot + RECORD] || learnWord(slot, input.toString("utf8", start, end));
    if ((records[word + COUNT] as number)++ === 0) words.push(word);
  }
  return words;
}

/** Moves the words' counts to their terms. */
function countTerms(words: readonly number[]): number[] {
  const terms: number[] = [];
  for (const word of words) {
    for (let at = 0; at < field(word, SIZE); at++) {
      const term = field(word, BODY + at);
      if (field(term, COUNT) === 0) terms.push(term);
      records[term + COUNT] = field(term, COUNT) + field(word, COUNT);
    }
    records[word + COUNT] = 0;
  }
  return terms;
}

function mixLow(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

function mixHigh(hash: number, code: number): number {
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) ^ code;
}

/** The slot of that hash. If it is new, the caller must give the slot a record. */
function slotFor(low: number, high: number): number {
  for (let probe = low ^ (low >>> 16); ; probe++) {
    const slot = (probe & (SLOTS - 1)) * FIELDS;
    if (slots[slot + LOW] === low && slots[slot + HIGH] === high) return slot;
    if (slots[slot + RECORD] !== 0) continue;
    slots[slot + LOW] = low;
    slots[slot + HIGH] = high;
    return slot;
  }
}

function newRecord(slot: number, size: number, bodyWords: number): number {
  const record = nextRecord;
  nextRecord += BODY + bodyWords;
  usedSlots++;
  slots[slot + RECORD] = record;
  records[record + COUNT] = 0;
  records[record + SIZE] = size;
  return record;
}

function learnWord(slot: number, text: string): number {
  const terms = termsOf(text);
  const word = newRecord(slot, terms.length, terms.length);
  for (let at = 0; at < terms.length; at++) records[word + BODY + at] = termRecord(stem(terms[at] as string));
  return word;
}

function termRecord(term: string): number {
  let low = TERM_SEED;
  let high = 0;
  for (let at = 0; at < term.length; at++) {
    low = mixLow(low, term.charCodeAt(at));
    high = mixHigh(high, term.charCodeAt(at));
  }
  const slot = slotFor(low, high);
  if (slots[slot + RECORD] !== 0) return slots[slot + RECORD] as number;
  const size = recordBytes.write(term, (nextRecord + BODY) * 4);
  return newRecord(slot, size, Math.ceil(size / 4));
}
