// The plan and the ledger, held against the files as they are now.
import { groupBy } from "../base/collections.ts";
import { maskSecrets } from "../base/secrets.ts";
import { formatNumber, percent, plural } from "../base/text.ts";
import { commandFor } from "../workspace/scope.ts";
import type { Sources } from "../workspace/sources.ts";
import {
  DEFAULT_SELECTION,
  describeSelection,
  type FileName,
  fileKey,
  type Inventory,
  type Selection,
  type SkippedFile,
  takeInventory,
} from "./inventory.ts";
import { type Coverage, readCoverage, readProgress, WHOLE } from "./ledger.ts";
import { holderOf, readySegments } from "./loop.ts";
import { readCommand } from "./page.ts";
import { budgetOf, chunkIds, type Plan, readPlan, type Segment } from "./plan.ts";

export interface Tally {
  chunks: number;
  /** Chunks that count: served, or with receipts, acknowledged. */
  covered: number;
  /** Chunks of which only the start counts. */
  partial: number;
  served: number;
  acknowledged: number;
}

export interface SegmentStatus {
  id: string;
  kind: Segment["kind"];
  status: "open" | "claimed" | "closed";
  tokens: number;
  coverage: Tally;
  /** How many of its chunks have changed since it was planned. */
  stale: number;
  claimedBy: string | null;
  summary: string | null;
}

export interface ReadingStatus {
  /** There is a plan, every segment is closed, and every chunk in scope is covered as it is now. */
  ok: boolean;
  problems: string[];
  plan: { id: string; createdAt: string; contextWindow: number; budget: number; receipts: boolean } | null;
  scope: Selection;
  finished: boolean;
  coverage: Tally;
  repos: Array<{ name: string; files: number; coverage: Tally }>;
  segments: SegmentStatus[];
  changed: FileName[];
  new: FileName[];
  deleted: FileName[];
  skipped: SkippedFile[];
  masked: number;
  /** The commands that take the read further. */
  next: string[];
}

const SUGGESTED_READS = 3;

export async function readingStatus(sources: Sources): Promise<ReadingStatus> {
  const { scope } = sources;
  const plan = readPlan(scope);
  const selection = plan?.selection ?? DEFAULT_SELECTION;
  const inventory = await takeInventory(sources, selection);
  const served = readCoverage(scope, "served");
  const acknowledged = readCoverage(scope, "acknowledged");
  const tally = (ids: readonly string[]): Tally =>
    tallyOf(ids, plan?.receiptKey ? acknowledged : served, served, acknowledged);
  const idsOf = (files: Inventory["files"]): string[] => files.flatMap(({ chunks }) => chunks.map(({ id }) => id));

  const current = new Set(idsOf(inventory.files));
  const coverage = tally([...current]);
  const progress = plan && readProgress(scope, plan);
  const segments = (plan?.segments ?? []).map((segment): SegmentStatus => {
    const { id, kind, tokens } = segment;
    const state = progress?.(id);
    const claimedBy = state ? holderOf(state) : null;
    const planned = chunkIds(segment);
    const valid = planned.filter((chunk) => current.has(chunk));
    return {
      id,
      kind,
      status: state?.closedAt ? "closed" : claimedBy ? "claimed" : "open",
      tokens,
      coverage: { ...tally(valid), chunks: planned.length },
      stale: planned.length - valid.length,
      claimedBy,
      summary: state?.summary ? maskSecrets(state.summary) : null,
    };
  });

  const changes = plan ? changesSince(plan, inventory) : { changed: [], new: [], deleted: [] };
  const open = segments.filter(({ status }) => status !== "closed");
  const uncovered = coverage.chunks - coverage.covered;
  const problems = [
    !plan && "there is no plan",
    sources.indexes.length < scope.repos.length && "a repository is missing",
    open.length > 0 && `${plural(open.length, "segment")} still open`,
    uncovered > 0 && `${plural(uncovered, "chunk")} not covered`,
  ].filter((problem) => problem !== false);

  const nextCommands = (): string[] => {
    if (!plan || !progress) return [commandFor(scope, "fullread plan")];
    const isOutdated =
      open.some(({ stale }) => stale > 0) || (uncovered > 0 && changes.changed.length + changes.new.length > 0);
    if (isOutdated || (open.length === 0 && uncovered > 0)) return [commandFor(scope, "fullread plan", "--refresh")];
    return readySegments(plan, progress)
      .slice(0, SUGGESTED_READS)
      .map(({ id }) => readCommand(scope, id));
  };

  return {
    ok: problems.length === 0,
    problems,
    plan: plan
      ? {
          id: plan.id,
          createdAt: plan.createdAt,
          contextWindow: plan.contextWindow,
          budget: budgetOf(plan),
          receipts: plan.receiptKey !== null,
        }
      : null,
    scope: selection,
    finished: plan !== undefined && open.length === 0,
    coverage,
    repos: scope.repos.map(({ name }) => {
      const files = inventory.files.filter(({ repo }) => repo === name);
      return { name, files: files.length, coverage: tally(idsOf(files)) };
    }),
    segments,
    ...changes,
    skipped: inventory.skipped,
    masked: inventory.files.reduce((total, { secrets }) => total + secrets.length, 0),
    next: nextCommands(),
  };
}

function tallyOf(ids: readonly string[], counted: Coverage, served: Coverage, acknowledged: Coverage): Tally {
  const whole = (coverage: Coverage): number => ids.filter((id) => coverage.get(id) === WHOLE).length;
  const covered = whole(counted);
  const partial = ids.filter((id) => counted.has(id)).length - covered;
  return { chunks: ids.length, covered, partial, served: whole(served), acknowledged: whole(acknowledged) };
}

function changesSince(plan: Plan, { files }: Inventory): Pick<ReadingStatus, "changed" | "new" | "deleted"> {
  const planned = groupBy(
    plan.segments.flatMap((segment) => segment.files),
    fileKey,
  );
  const changed: FileName[] = [];
  const added: FileName[] = [];
  for (const { repo, path, chunks } of files) {
    const key = fileKey({ repo, path });
    const before = new Set(planned.get(key)?.flatMap((part) => part.chunks));
    if (before.size !== chunks.length || chunks.some(({ id }) => !before.has(id))) {
      (planned.has(key) ? changed : added).push({ repo, path });
    }
    planned.delete(key);
  }
  const deleted = [...planned.values()].flatMap((parts) => parts.slice(0, 1).map(({ repo, path }) => ({ repo, path })));
  return { changed, new: added, deleted };
}

/** One sentence. The share never stands without the files that it leaves out. */
export function describeCoverage(status: Pick<ReadingStatus, "coverage" | "skipped" | "scope" | "plan">): string {
  const { coverage, skipped, scope, plan } = status;
  const selection = describeSelection(scope);
  const share = [
    percent(coverage.covered, coverage.chunks),
    skipped.length > 0 && `${plural(skipped.length, "file")} skipped`,
  ];
  return [
    `${formatNumber(coverage.covered)} of ${plural(coverage.chunks, "chunk")} covered (${share.filter(Boolean).join(", with ")})`,
    coverage.partial > 0 && `${formatNumber(coverage.partial)} more in part`,
    plan?.receipts && `${formatNumber(coverage.served)} served, ${formatNumber(coverage.acknowledged)} acknowledged`,
    selection && `scope: ${selection}`,
  ]
    .filter(Boolean)
    .join("; ");
}
