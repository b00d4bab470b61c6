// Reading a segment, returning its receipts and closing it. None of this calls a model.
import { AuwaiError } from "../base/errors.ts";
import { displayPath, plural, someOf } from "../base/text.ts";
import { commandFor, type Scope } from "../workspace/scope.ts";
import { locateChunk, openSources, resolveRef, type SourceChunk, type Sources } from "../workspace/sources.ts";
import {
  acknowledge,
  coverageUnder,
  type PlanProgress,
  readProgress,
  type SegmentProgress,
  WHOLE,
  writeProgress,
} from "./ledger.ts";
import { doneCommand, readCommand, receiptFlag } from "./page.ts";
import { type Paging, pagingFlags, type Reading, readChunks } from "./paging.ts";
import {
  chunkIds,
  findSegment,
  type Plan,
  readPlan,
  refuseIfReplaced,
  requirePlan,
  type Segment,
  withPlanLock,
} from "./plan.ts";
import { readReview } from "./review.ts";

const NAMED_CHUNKS = 300;

export async function readSegment(scope: Scope, id: string, paging: Paging): Promise<Reading> {
  const plan = requirePlan(scope);
  const segment = findSegment(scope, plan, id);
  if (segment.kind === "synthesis") {
    const progress = readProgress(scope, plan);
    refuseIfWaiting(scope, segment, progress);
    return readReview(scope, plan, progress, segment, paging);
  }
  const hasReceipts = plan.receiptKey !== null;
  const { page, credit } = readChunks(scope, plan, await currentChunks(scope, segment), paging, (more) => ({
    segment: { id: segment.id, kind: segment.kind },
    next: more
      ? readCommand(scope, segment.id, ...pagingFlags(paging), ...receiptFlag(hasReceipts))
      : doneCommand(scope, segment.id, hasReceipts),
  }));
  const creditAndRemember = (): void => {
    credit();
    writeProgress(scope, plan, [[segment.id, { pageFlags: pagingFlags({ ...paging, format: "text" }) }]]);
  };
  return { page, credit: creditAndRemember };
}

/** Reads chunks, files or ranges outside the plan's order. It earns coverage all the same. */
export function readRefs(sources: Sources, refs: readonly string[], paging: Paging): Reading {
  const { scope } = sources;
  const plan = readPlan(scope);
  const chunks = new Map(refs.flatMap((ref) => resolveRef(sources, ref).chunks).map((chunk) => [chunk.id, chunk]));
  const receipts = receiptFlag(Boolean(plan?.receiptKey));
  const afterLast = receipts.length > 0 ? commandFor(scope, "fullread ack", ...receipts) : null;
  return readChunks(scope, plan, [...chunks.values()], paging, (more, cursor) => {
    const from = cursor === undefined ? [] : ["--cursor", String(cursor)];
    return {
      next: more ? commandFor(scope, "read", ...refs, ...pagingFlags(paging), ...from, ...receipts) : afterLast,
    };
  });
}

export function returnReceipts(scope: Scope, receipts: readonly string[]): void {
  const unknown = receipts.length === 0 ? [] : acknowledge(scope, receipts);
  if (unknown.length === 0) return;
  throw new AuwaiError(
    "invalid",
    `no delivered chunk has the receipt ${someOf(unknown)}`,
    'none was counted; copy each code from the "=== receipt" line that ends its chunk',
  );
}

export async function closeSegment(
  scope: Scope,
  id: string,
  summary: string | undefined,
  receipts: readonly string[],
): Promise<{ segment: Pick<Segment, "id" | "kind">; next: string }> {
  const plan = requirePlan(scope);
  const segment = findSegment(scope, plan, id);
  await refuseIfStale(scope, segment);
  // Receipts prove delivery whether or not the segment then closes, so they count first.
  returnReceipts(scope, receipts);

  return withPlanLock(scope, () => {
    refuseIfReplaced(scope, plan);
    const progress = readProgress(scope, plan);
    const was = progress(segment.id);
    if (segment.kind === "read") refuseIfUncovered(scope, plan, segment, was);
    else {
      refuseIfWaiting(scope, segment, progress);
      if (!was.reviewed) {
        throw new AuwaiError(
          "refused",
          `the findings review of ${segment.id} has not been read to its end`,
          readCommand(scope, segment.id),
        );
      }
    }
    const closed = { closedAt: was.closedAt ?? new Date().toISOString(), ...(summary && { summary, outdated: false }) };
    writeProgress(scope, plan, [[segment.id, closed]]);
    const claim = was.claimedBy === null ? [] : ["--claim", was.claimedBy];
    return { segment: { id: segment.id, kind: segment.kind }, next: commandFor(scope, "fullread next", ...claim) };
  });
}

export async function refuseIfStale(scope: Scope, segment: Segment): Promise<void> {
  await currentChunks(scope, segment);
}

/** The segment's chunks, each checked against its file as it is now. */
async function currentChunks(scope: Scope, segment: Segment): Promise<SourceChunk[]> {
  const sources = await openSources(
    scope,
    scope.repos.filter(({ name }) => segment.files.some(({ repo }) => repo === name)),
  );
  const stale: string[] = [];
  const found = segment.files.flatMap(({ path, chunks }) =>
    chunks.flatMap((id) => {
      const chunk = locateChunk(sources, id);
      if (!chunk) stale.push(`${id} (${displayPath(path)})`);
      return chunk ?? [];
    }),
  );
  if (stale.length === 0) return found;
  throw new AuwaiError(
    "stale",
    `${segment.id} has ${plural(stale.length, "stale chunk")}, changed since it was planned: ${someOf(stale, NAMED_CHUNKS)}`,
    commandFor(scope, "fullread plan", "--refresh"),
  );
}

export function uncoveredIn(scope: Scope, plan: Plan, segment: Segment): string[] {
  const coverage = coverageUnder(scope, plan);
  return chunkIds(segment).filter((id) => coverage.get(id) !== WHOLE);
}

/** In words, why a segment of the present plan is not closed. Undefined once it is. */
export function whatRemainsOf(scope: Scope, id: string): string | undefined {
  const plan = requirePlan(scope);
  const segment = findSegment(scope, plan, id);
  if (readProgress(scope, plan)(segment.id).closedAt) return undefined;
  const missing = uncoveredIn(scope, plan, segment).length;
  return missing > 0 ? `${id} has ${plural(missing, "chunk")} without a receipt` : `${id} is not closed with a summary`;
}

function refuseIfUncovered(scope: Scope, plan: Plan, segment: Segment, { pageFlags }: SegmentProgress): void {
  const missing = uncoveredIn(scope, plan, segment);
  if (missing.length === 0) return;
  const lack = plan.receiptKey ? "without a receipt" : "not delivered in full";
  throw new AuwaiError(
    "refused",
    `${segment.id} has ${missing.length} of ${plural(chunkIds(segment).length, "chunk")} ${lack}: ${someOf(missing, NAMED_CHUNKS)}`,
    readCommand(scope, segment.id, "--missing", ...pageFlags),
  );
}

function refuseIfWaiting(scope: Scope, segment: Segment, progress: PlanProgress): void {
  const open = segment.covers.filter((id) => !progress(id).closedAt);
  if (open.length === 0) return;
  throw new AuwaiError("refused", `${segment.id} waits for ${someOf(open)}`, commandFor(scope, "fullread next"));
}
