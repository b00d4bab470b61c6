// Fills a page with chunks, and says what to credit once that page has been written out.
import { countNewlines, largestFitting, mentionField, plural, sum } from "../../base/index.ts";
import type { Scope } from "../../workspace/index.ts";
import { lineRange, type OpenFile, openFile, type SourceChunk } from "../index/index.ts";
import { type Coverage, coverageUnder, type Delivery, ledgerOf, recordDeliveries, WHOLE } from "./ledger.ts";
import { type Page, type PageChunk, waiverHint } from "./page.ts";
import { fitsPage, fittingLength, hasOwnLimit, isLimited, type Paging, type Reading, wantsReceipts } from "./paging.ts";
import { type Plan, receiptsFrom } from "./plan.ts";
import {
  awaitsReceipt,
  chainedReceipts,
  type PageReceipts,
  receiptKeyFor,
  recordReceipts,
  separateReceipts,
} from "./receipts.ts";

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
      : paging.missing || isLimited(paging)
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
    return {
      secrets: file.secretCount(chunk),
      delivery: { chunk: id, start, end, endsChunk: end === whole.length },
      chunk: {
        id,
        repo: index.repo.name,
        path: chunk.path,
        ...lineRange(chunk.startLine + countNewlines(whole.slice(0, start)), text),
        text,
        ...(text.length < whole.length && { partial: true }),
        ...(file.notice !== null && { notice: file.notice }),
      },
    };
  };
  const loaded: Piece[] = [];
  const firstPieces = (count: number): Piece[] => {
    while (loaded.length < count) loaded.push(pieceOf(pending[loaded.length] as SourceChunk));
    return loaded.slice(0, count);
  };
  const isAgent = paging.client !== undefined;
  const key = wantsReceipts(plan, paging) ? receiptKeyFor(scope, plan) : undefined;
  const receiptsOf = (pieces: readonly Piece[]): PageReceipts | undefined => {
    if (key === undefined) return undefined;
    const deliveries = pieces.map(({ delivery }) => delivery);
    return paging.format === "json" ? separateReceipts(key, deliveries) : chainedReceipts(key, deliveries, isAgent);
  };
  const isFirstRequest = paging.cursor === undefined && !paging.receipt?.length;
  const leftOut = isFirstRequest && !paging.missing ? wanted.length - pending.length : 0;
  const pageOf = (pieces: readonly Piece[]): Page => {
    const more = pieces.length < pending.length || pieces.at(-1)?.delivery.endsChunk === false;
    const advance = sum(pieces, ({ delivery }) => delivery.end - delivery.start + Number(delivery.endsChunk));
    const cursor = more && paging.cursor !== undefined ? paging.cursor + advance : undefined;
    const { segment, next } = around(more, cursor);
    const receipts = receiptsOf(pieces);
    return {
      segment,
      opening: receipts?.opening,
      chunks: pieces.map(({ chunk }, at) => (receipts ? { ...chunk, receipt: receipts.codes[at] } : chunk)),
      masked: sum(pieces, ({ secrets }) => secrets),
      remarks: isAgent ? remarksFor(scope, paging, receipts, leftOut) : undefined,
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
  const deliveries = pieces.map(({ delivery }) => delivery);
  const mayBeScript = isAgent && isFirstRequest && receiptsFrom(plan) === "agents";
  if (mayBeScript && first && awaitsReceipt(scope, first.id, passed.get(first.id)))
    scope.host.warn(`this text comes again, because its receipts have not come back; ${waiverHint(scope)}`);
  const credit = (): void =>
    ledgerOf(scope).transaction(() => {
      recordDeliveries(scope, deliveries, isAgent);
      const receipts = receiptsOf(pieces);
      if (receipts) recordReceipts(scope, deliveries, receipts);
    });
  return { page: pageOf(pieces), credit };
}

function remarksFor({ host }: Scope, paging: Paging, receipts: PageReceipts | undefined, leftOut: number): string[] {
  const codes = (receipts?.codes.length ?? 0) + Number(receipts?.opening !== undefined);
  const smaller = Math.floor((paging.client?.maxBytes ?? 0) / 3);
  const ifCut = hasOwnLimit(paging) ? "" : ` If you see fewer, it was cut: add --max-bytes ${smaller}.`;
  return [
    leftOut > 0 &&
      `Left out: ${plural(leftOut, "chunk")} covered already. To read all, pass ${host.phrase(mentionField("cursor", 0))}.`,
    codes > 0 && `This page counts once you return its ${plural(codes, "code")}.${ifCut}`,
  ].filter((remark) => remark !== false);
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
