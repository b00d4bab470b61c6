// What a read prints. Planning counts these same strings, which is why a segment's size is exact.
import { displayPath, plural, printable } from "../../base/index.ts";
import { commandFor, type Scope } from "../../workspace/index.ts";
import { frame } from "../index/index.ts";
import type { Segment } from "./plan.ts";

export interface PageChunk {
  id: string;
  repo: string;
  path: string;
  startLine: number;
  endLine: number;
  text: string;
  /** This is only part of the chunk, because the page was too small for all of it. */
  partial?: true;
  notice?: string;
  receipt?: string | undefined;
}

export interface Page {
  segment?: Pick<Segment, "id" | "kind">;
  /** In an agent's text, a receipt that stands before the first chunk. */
  opening?: string | undefined;
  chunks: PageChunk[];
  /** The summaries and findings of a synthesis segment. */
  review?: string;
  /** How many secrets in it are masked. */
  masked: number;
  /** What an agent must know to go on. */
  remarks?: string[] | undefined;
  more: boolean;
  /** Where the next page starts, for a read that was given a cursor. */
  cursor?: number | undefined;
  /** The command that comes after this page. */
  next: string | null;
}

/** Ends in a digit, as `frame` needs. */
export function chunkHeader({ id, path, startLine, endLine, partial, notice }: Omit<PageChunk, "text">): string {
  const remarks = [notice, partial && "part of the chunk"].flatMap((remark) => (remark ? `(${remark}) ` : [])).join("");
  return printable(`=== ${id} ${remarks}${displayPath(path)}:${startLine}-${endLine}`);
}

export function receiptLine(receipt: string | undefined): string {
  return receipt === undefined ? "" : `=== receipt ${receipt}\n`;
}

export function printPage({ segment, opening, chunks, review, masked, remarks = [], more, next }: Page): string {
  const body = chunks.map((chunk) => chunkHeader(chunk) + frame(chunk.text) + receiptLine(chunk.receipt)).join("");
  const footer = [
    more ? "=== More follows." : "=== End.",
    masked > 0 && `${plural(masked, "secret")} masked.`,
    next && `Next: ${next}`,
  ];
  return [
    segment ? `=== Segment ${segment.id}\n` : "",
    receiptLine(opening),
    review === undefined ? body : frame(review).slice(1),
    ...remarks.map((remark) => `=== ${remark}\n`),
    printable(`${footer.filter(Boolean).join(" ")}\n`),
  ].join("");
}

export function receiptFlag(hasReceipts: boolean): string[] {
  return hasReceipts ? ["--receipt", "CODE,CODE"] : [];
}

export function readCommand(scope: Scope, segment: string, ...flags: string[]): string {
  return commandFor(scope, "fullread read", "--segment", segment, ...flags);
}

/** For a script that an agent started, and that knows nothing of receipts. */
export function waiverHint(scope: Scope): string {
  return `for a script that returns no receipts, the user can opt out: ${commandFor(scope, "fullread plan --no-receipts", "--refresh")}`;
}

export function doneCommand(scope: Scope, segment: string, hasReceipts = false): string {
  return commandFor(
    scope,
    "fullread done",
    "--segment",
    segment,
    ...receiptFlag(hasReceipts),
    "--summary",
    "WHAT_YOU_LEARNED",
  );
}
