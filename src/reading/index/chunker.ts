// Cuts a file into chunks that join back to exactly its text.
//
// A piece that is too large is cut at its best line start, and both halves are treated alike. "Best" depends on
// the line and its neighbours, not on its offset, so an edit moves only the cuts beside it. Filling chunks
// from the top instead would shift every later cut, and void the coverage of the rest of the file.
import { characterBoundary, countNewlines, digest } from "../../base/index.ts";

export interface Cut {
  /** From the path, the content, and how many equal chunks precede it in the file. */
  id: string;
  /** Offsets into the file's text, the end excluded. */
  start: number;
  end: number;
  startLine: number;
  endLine: number;
}

/** With its header, a chunk fits in the 8 KB that every known agent client passes whole. */
export const MAX_CHUNK_BYTES = 6000;
const MIN_CHUNK_LENGTH = 400;
/** For the parts of one long line. No UTF-16 unit takes more than 3 bytes. */
const LINE_PART_LENGTH = MAX_CHUNK_BYTES / 3;

// What a cut costs. Within a class, less indentation is better.
const HEADING = 0;
const AFTER_BLANK = 1;
const AFTER_BLOCK = 2;
const PER_INDENT = 2;
const MAX_INDENT = 100;
const MID_BLOCK = 1000;
const BLANK_OR_CLOSER = 2000;
const NEAR_EDGE = 10_000;

const NAME_ENDS = "(<[{:=";
const CLOSER = /^(?:[)\]}]|<\/|(?:end|fi|done|esac|else|elif|except|finally|catch)\b)/;
const PREAMBLE = /^(?:\/\/|\/\*|\*|#|@|--|;|"""|\[\w)/;

interface Line {
  start: number;
  /** The cost of a cut before this line. */
  cost: number;
  /** A hash of this text settles ties, the same way each time. Few lines ever need theirs. */
  tie: string;
  fraction: number | undefined;
}

export function cutFile(path: string, text: string): Cut[] {
  const seen = new Map<string, number>();
  let start = 0;
  let line = 1;
  return chunkEnds(text, /\.(?:md|mdx|markdown)$/i.test(path)).map((end) => {
    const content = text.slice(start, end);
    const contentHash = digest(content);
    const occurrence = seen.get(contentHash) ?? 0;
    seen.set(contentHash, occurrence + 1);
    const cut = { id: digest(`${path}\0${contentHash}\0${occurrence}`, 14), start, end, ...lineRange(line, content) };
    start = end;
    line += countNewlines(content);
    return cut;
  });
}

export function lineRange(startLine: number, text: string): { startLine: number; endLine: number } {
  return { startLine, endLine: startLine + countNewlines(text) - (text.endsWith("\n") ? 1 : 0) };
}

function chunkEnds(text: string, isMarkdown: boolean): number[] {
  const fits = (start: number, end: number): boolean =>
    end - start <= MAX_CHUNK_BYTES && Buffer.byteLength(text.slice(start, end)) <= MAX_CHUNK_BYTES;
  if (fits(0, text.length)) return text === "" ? [] : [text.length];

  const lines = priceLines(text, isMarkdown);
  const startOf = (index: number): number => lines[index]?.start ?? text.length;
  const ends: number[] = [];
  const pending: Array<[first: number, last: number]> = [[0, lines.length]];
  for (let piece = pending.pop(); piece; piece = pending.pop()) {
    const [first, last] = piece;
    const [start, end] = [startOf(first), startOf(last)];
    if (fits(start, end)) ends.push(end);
    else if (last - first === 1) {
      for (let at = start; at < end; ends.push(at)) at = Math.min(end, characterBoundary(text, at + LINE_PART_LENGTH));
    } else {
      const cut = cheapestCut(lines, first, last, start, end);
      pending.push([cut, last], [first, cut]);
    }
  }
  return ends;
}

/** Among equal lines the one nearest the middle wins, which keeps the work at n log n. */
function cheapestCut(lines: readonly Line[], first: number, last: number, start: number, end: number): number {
  const middle = (first + last) / 2;
  let best = first + 1;
  let bestCost = Number.POSITIVE_INFINITY;
  for (let index = first + 1; index < last; index++) {
    const line = lines[index] as Line;
    const penalty = Math.min(line.start - start, end - line.start) < MIN_CHUNK_LENGTH ? NEAR_EDGE : 0;
    if (line.cost + penalty > bestCost) continue;
    line.fraction ??= fraction(line.tie);
    const cost = line.cost + line.fraction + penalty;
    if (cost < bestCost || (cost === bestCost && Math.abs(index - middle) < Math.abs(best - middle))) {
      best = index;
      bestCost = cost;
    }
  }
  return best;
}

function priceLines(text: string, isMarkdown: boolean): Line[] {
  const lines: Line[] = [];
  // Comments and decorators often open alike, so their ties are settled by the definition below them.
  let unsettled: Line[] = [];
  let previous = { content: "", indent: 0 };
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    const whole = text.slice(start, end);
    const content = whole.trim();
    const indent = Math.min(whole.length - whole.trimStart().length, MAX_INDENT);
    const endsBlock = previous.indent > indent || (previous.indent === indent && /^[)\]}]/.test(previous.content));

    let kind = MID_BLOCK;
    if (content === "" || CLOSER.test(content)) kind = BLANK_OR_CLOSER;
    else if (isMarkdown && previous.content === "" && /^#{1,6} /.test(whole)) kind = HEADING;
    else if (previous.content === "") kind = AFTER_BLANK;
    else if (endsBlock && !PREAMBLE.test(previous.content)) kind = AFTER_BLOCK;

    const line = { start, cost: kind + indent * PER_INDENT, tie: "", fraction: undefined };
    lines.push(line);
    if (kind < MID_BLOCK && PREAMBLE.test(content) && !isMarkdown) unsettled.push(line);
    else line.tie = content;
    if (unsettled.length > 0 && !PREAMBLE.test(content)) {
      for (const waiting of unsettled) waiting.tie = content === "" ? previous.content : content;
      unsettled = [];
    }
    previous = { content, indent };
    start = end;
  }
  return lines;
}

/** A hash of a line, in [0, 1). The name that it defines decides, so that editing a signature moves no cut. */
function fraction(content: string): number {
  const length = Math.min(content.length, 200);
  let hash = 0;
  let nameHash: number | undefined;
  for (let at = 0; at < length; at++) {
    if (nameHash === undefined && NAME_ENDS.includes(content.charAt(at)) && !content.startsWith("func (", at - 5))
      nameHash = hash;
    hash = Math.imul(hash ^ content.charCodeAt(at), 0x85ebca6b);
    hash ^= hash >>> 15;
  }
  return ((nameHash ?? hash) >>> 12) / 2 ** 20 + (hash >>> 16) / 2 ** 36;
}
