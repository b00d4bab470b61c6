// Makes a plan: a preview, a first one, or one that keeps what still holds of the last.
import { randomBytes } from "node:crypto";
import { defined } from "../base/collections.ts";
import { AuwaiError } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import { commandFor, type Scope } from "../workspace/scope.ts";
import { openSources } from "../workspace/sources.ts";
import { DEFAULT_SELECTION, describeSelection, type Inventory, type Selection, warnOfIdleGlobs } from "./inventory.ts";
import {
  coverageUnder,
  dropOtherProgress,
  NO_PROGRESS,
  readProgress,
  resetLedger,
  type SegmentProgress,
  WHOLE,
  writeProgress,
} from "./ledger.ts";
import { packChunks, segmentOf, synthesisSegments, type WeighedChunk, weighInventory } from "./packing.ts";
import {
  budgetOf,
  chunkIds,
  type Plan,
  type PlanSettings,
  readPlan,
  type Segment,
  withPlanLock,
  writePlan,
} from "./plan.ts";

export interface PlanRequest extends Partial<Selection> {
  contextWindow?: number;
  fill?: number;
  receipts?: boolean;
}

const DEFAULT_SETTINGS: PlanSettings = {
  contextWindow: 131_072,
  fill: 70,
  selection: DEFAULT_SELECTION,
  receiptKey: null,
};

export function settingsFor(request: PlanRequest, base: PlanSettings = DEFAULT_SETTINGS): PlanSettings {
  const { contextWindow = base.contextWindow, fill = base.fill, include, exclude, allFiles } = request;
  const hasReceipts = request.receipts ?? base.receiptKey !== null;
  return {
    contextWindow,
    fill,
    selection: { ...base.selection, ...defined({ include, exclude, allFiles }) },
    receiptKey: hasReceipts ? (base.receiptKey ?? randomBytes(16).toString("hex")) : null,
  };
}

/** Segments for `chunks`, after those in `kept`, which keep their ids. */
export function layOut(
  scope: Scope,
  settings: PlanSettings,
  chunks: readonly WeighedChunk[],
  kept: readonly Segment[] = [],
): Segment[] {
  const taken = new Set(kept.map(({ id }) => id));
  let number = 0;
  const fresh = packChunks(scope, settings, chunks).map((pack) => {
    do number++;
    while (taken.has(`read-${number}`));
    return segmentOf(scope, settings, `read-${number}`, pack);
  });
  const position = ({ id }: Segment): number => Number(id.slice("read-".length));
  const reads = [...kept, ...fresh].sort((a, b) => position(a) - position(b));
  return [...reads, ...synthesisSegments(settings, reads)];
}

/**
 * `force` starts again with an empty ledger. Otherwise the last plan's settings, coverage and summaries carry over.
 * A `preview` is not stored.
 */
export function makePlan(
  scope: Scope,
  request: PlanRequest & { force?: boolean; refresh?: boolean; preview?: boolean },
): Promise<{ plan: Plan; inventory: Inventory; progress: ReadonlyMap<string, SegmentProgress> }> {
  return withPlanLock(scope, async () => {
    if (request.force && request.refresh) {
      throw new AuwaiError("usage", "--refresh keeps coverage and --force clears it", "pass one of them");
    }
    if (request.force) refuseIfPlanIsNewer(scope);
    const previous = request.force ? undefined : readPlan(scope);
    if (previous && !request.refresh) refuseIfUnfinished(scope, previous);

    const settings = settingsFor(request, previous);
    const inventory = await weighInventory(await openSources(scope), settings.selection);
    const { chunks } = inventory;
    warnOfIdleGlobs(scope, settings.selection, inventory);
    if (chunks.length === 0) throw nothingToRead(scope, settings.selection, inventory);

    const { segments, progress } = previous
      ? carryOver(scope, previous, settings, chunks)
      : { segments: layOut(scope, settings, chunks), progress: new Map() };
    const plan = { id: randomBytes(6).toString("hex"), createdAt: new Date().toISOString(), ...settings, segments };
    if (request.preview) return { plan, inventory, progress };

    // The rename in writePlan commits. Killed before it, the old plan stands, and nothing is over-counted.
    if (request.force) resetLedger(scope);
    writeProgress(scope, plan, progress);
    writePlan(scope, plan);
    dropOtherProgress(scope, plan);
    return { plan, inventory, progress };
  });
}

/** A damaged plan may be replaced, but not one that a newer release wrote. */
function refuseIfPlanIsNewer(scope: Scope): void {
  try {
    readPlan(scope);
  } catch (error) {
    if (!(error instanceof AuwaiError && error.code === "invalid")) throw error;
  }
}

function refuseIfUnfinished(scope: Scope, plan: Plan): void {
  const progress = readProgress(scope, plan);
  const open = plan.segments.filter(({ id }) => !progress(id).closedAt).length;
  if (open === 0) return;
  throw new AuwaiError(
    "refused",
    `${scope.name} has an unfinished plan, with ${plural(open, "segment")} open`,
    `go on with ${commandFor(scope, "fullread next")}; or pass --refresh to follow changes, or --force to clear coverage and start again`,
  );
}

function nothingToRead(scope: Scope, selection: Selection, { skipped }: Inventory): AuwaiError {
  const message = `${scope.name} has nothing to read (${describeSelection(selection) || `${plural(skipped.length, "file")} skipped`})`;
  return new AuwaiError(
    "refused",
    message,
    scope.repos.length === 0 ? commandFor(scope, "add", "PATH") : commandFor(scope, "survey"),
  );
}

/**
 * A closed segment stays closed over those of its chunks that still exist and count. An open one stays only if it is
 * untouched. Every other chunk is packed anew, so an edit costs the reading of the edited chunks alone.
 */
function carryOver(
  scope: Scope,
  previous: Plan,
  settings: PlanSettings,
  chunks: readonly WeighedChunk[],
): { segments: Segment[]; progress: Map<string, SegmentProgress> } {
  const before = readProgress(scope, previous);
  const coverage = coverageUnder(scope, settings);
  const unplaced = new Map(chunks.map((chunk) => [chunk.id, chunk]));
  const isSameShape = budgetOf(settings) === budgetOf(previous) && settings.receiptKey === previous.receiptKey;
  const progress = new Map<string, SegmentProgress>();
  const untouched = new Set<string>();
  const kept: Segment[] = [];

  for (const segment of previous.segments.filter(({ kind }) => kind === "read")) {
    const was = before(segment.id);
    const planned = chunkIds(segment);
    const valid = planned.flatMap((id) =>
      !was.closedAt || coverage.get(id) === WHOLE ? (unplaced.get(id) ?? []) : [],
    );
    const isWhole = valid.length === planned.length;
    if (was.closedAt ? valid.length === 0 : !(isWhole && isSameShape)) continue;
    const rebuilt = segmentOf(scope, settings, segment.id, valid);
    if (!was.closedAt && rebuilt.tokens > budgetOf(settings)) continue;
    for (const { id } of valid) unplaced.delete(id);
    kept.push(rebuilt);
    progress.set(segment.id, { ...was, outdated: was.outdated || !isWhole });
    if (isWhole) untouched.add(segment.id);
  }

  const segments = layOut(scope, settings, [...unplaced.values()], kept);
  for (const { id, kind, covers } of segments) {
    if (kind === "read") continue;
    const isSame = previous.segments.some((old) => old.id === id && old.covers.join() === covers.join());
    if (isSame && covers.every((below) => untouched.has(below))) {
      progress.set(id, before(id));
      untouched.add(id);
    } else if (before(id).summary) progress.set(id, { ...NO_PROGRESS, summary: before(id).summary, outdated: true });
  }
  return { segments, progress };
}
