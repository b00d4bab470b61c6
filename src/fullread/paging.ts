// Fits text to a page, and says what to credit once that page has been written out.
import { createHmac } from "node:crypto";
import { largestFitting, sum } from "../base/collections.ts";
import { AuwaiError } from "../base/errors.ts";
import { characterBoundary, countNewlines, toJsonLine } from "../base/text.ts";
import { fitsTokens } from "../base/tokens.ts";
import { type OpenFile, openFile } from "../repo/chunk-text.ts";
import { lineRange } from "../repo/chunker.ts";
import type { Scope } from "../workspace/scope.ts";
import type { SourceChunk } from "../workspace/sources.ts";
import { type Coverage, coverageUnder, type Delivery, recordDeliveries, WHOLE } from "./ledger.ts";
import { type Page, type PageChunk, printPage, RECEIPT_DIGITS } from "./page.ts";
import type { Plan } from "./plan.ts";

export interface Paging {
  maxBytes?: number;
  maxTokens?: number;
  maxLines?: number;
  /** Only what is not covered yet. Any limit implies it, unless there is a cursor. */
  missing?: boolean;
  /** Go on from here, covered or not. It counts the characters before it, and one for each chunk's end. */
  cursor?: number;
  /** The limits bound the output in the form that the reader gets. */
  format: "text" | "json";
}

/** A page, and the ledger entry that it earns. The front calls `credit` after the last byte is flushed, or never. */
export interface Reading {
  page: Page;
  credit(): void;
}

function isLimited({ maxBytes, maxTokens, maxLines }: Paging): boolean {
  return (maxBytes ?? maxTokens ?? maxLines) !== undefined;
}

function isPaged(paging: Paging): boolean {
  return paging.missing === true || isLimited(paging);
}

export function pagingFlags({ maxBytes, maxTokens, maxLines, format }: Paging): string[] {
  return [
    ...(maxBytes === undefined ? [] : ["--max-bytes", String(maxBytes)]),
    ...(maxTokens === undefined ? [] : ["--max-tokens", String(maxTokens)]),
    ...(maxLines === undefined ? [] : ["--max-lines", String(maxLines)]),
    ...(format === "json" ? ["--json"] : []),
  ];
}

export function fitsPage(page: Page, paging: Paging): boolean {
  if (!isLimited(paging)) return true;
  const { maxBytes, maxTokens, maxLines, format } = paging;
  const output = format === "json" ? toJsonLine(page) : printPage(page);
  return (
    (maxBytes === undefined || Buffer.byteLength(output) <= maxBytes) &&
    (maxLines === undefined || countNewlines(output) <= maxLines) &&
    (maxTokens === undefined || fitsTokens(output, maxTokens))
  );
}

/** The longest start of `text` that fits, ending at a line's end if a whole line does. */
export function fittingLength(text: string, fits: (length: number) => boolean): number {
  const snap = (length: number): number =>
    length === text.length ? length : text.lastIndexOf("\n", length - 1) + 1 || characterBoundary(text, length);
  const most = largestFitting(text.length, (length) => fits(snap(length)));
  const length = most === 0 ? 0 : snap(most);
  if (length > 0) return length;
  throw new AuwaiError(
    "refused",
    "the page is too small to hold any text beside its headers",
    "pass --max-bytes 8000 or --max-tokens 2000",
  );
}

interface Piece {
  chunk: PageChunk;
  delivery: Delivery;
  secrets: number;
}

/** `around` gives the page's other fields, knowing whether more follows, and from which cursor. */
export function readChunks(
  scope: Scope,
  plan: Plan | undefined,
  wanted: readonly SourceChunk[],
  paging: Paging,
  around: (more: boolean, cursor: number | undefined) => Pick<Page, "segment" | "next">,
): Reading {
  let open: { source: SourceChunk; file: OpenFile } | undefined;
  const fileOf = (source: SourceChunk): OpenFile => {
    if (open?.source.index !== source.index || open.file.path !== source.chunk.path)
      open = { source, file: openFile(source.index, source.chunk.path) };
    return open.file;
  };
  const passed =
    paging.cursor !== undefined
      ? passedBy(paging.cursor, wanted, (source) => fileOf(source).maskedText(source.chunk).length)
      : isPaged(paging)
        ? coverageUnder(scope, plan)
        : new Map<string, number>();
  const pending = wanted.filter(({ id }) => passed.get(id) !== WHOLE);

  const pieceOf = (source: SourceChunk, length = Number.POSITIVE_INFINITY): Piece => {
    const { id, index, chunk } = source;
    const file = fileOf(source);
    const whole = file.maskedText(chunk);
    const start = passed.get(id) ?? 0;
    const end = Math.min(whole.length, start + length);
    const text = whole.slice(start, end);
    const receipt = plan?.receiptKey ? receiptFor(plan.receiptKey, id, start, end) : undefined;
    return {
      secrets: file.secretCount(chunk),
      delivery: { chunk: id, start, end, endsChunk: end === whole.length, receipt: receipt ?? null },
      chunk: {
        id,
        repo: index.repo.name,
        path: chunk.path,
        ...lineRange(chunk.startLine + countNewlines(whole.slice(0, start)), text),
        text,
        ...(text.length < whole.length && { partial: true }),
        ...(file.notice !== null && { notice: file.notice }),
        ...(receipt !== undefined && { receipt }),
      },
    };
  };
  const loaded: Piece[] = [];
  const firstPieces = (count: number): Piece[] => {
    while (loaded.length < count) loaded.push(pieceOf(pending[loaded.length] as SourceChunk));
    return loaded.slice(0, count);
  };
  const pageOf = (pieces: readonly Piece[]): Page => {
    const more = pieces.length < pending.length || pieces.at(-1)?.delivery.endsChunk === false;
    const advance = sum(pieces, ({ delivery }) => delivery.end - delivery.start + Number(delivery.endsChunk));
    const cursor = more && paging.cursor !== undefined ? paging.cursor + advance : undefined;
    const { segment, next } = around(more, cursor);
    return {
      segment,
      chunks: pieces.map(({ chunk }) => chunk),
      masked: sum(pieces, ({ secrets }) => secrets),
      more,
      cursor,
      next,
    };
  };

  let pieces = firstPieces(largestFitting(pending.length, (count) => fitsPage(pageOf(firstPieces(count)), paging)));
  const [first] = pending;
  if (first && pieces.length === 0) {
    const length = fittingLength(pieceOf(first).chunk.text, (each) => fitsPage(pageOf([pieceOf(first, each)]), paging));
    pieces = [pieceOf(first, length)];
  }
  return {
    page: pageOf(pieces),
    credit: () =>
      recordDeliveries(
        scope,
        pieces.map(({ delivery }) => delivery),
      ),
  };
}

/** How much of each chunk lies before the cursor. */
function passedBy(cursor: number, chunks: readonly SourceChunk[], lengthOf: (chunk: SourceChunk) => number): Coverage {
  const passed = new Map<string, number>();
  let left = cursor;
  for (const chunk of chunks) {
    if (left <= 0) break;
    const length = lengthOf(chunk);
    passed.set(chunk.id, left > length ? WHOLE : left);
    left -= length + 1;
  }
  return passed;
}

/** Digits without a leading zero, so that a code survives being taken for a number. */
function receiptFor(key: string, chunk: string, start: number, end: number): string {
  const smallest = 10 ** (RECEIPT_DIGITS - 1);
  const code = createHmac("sha256", key).update(`${chunk} ${start} ${end}`).digest().readUIntBE(0, 6);
  return String(smallest + (code % (9 * smallest)));
}
