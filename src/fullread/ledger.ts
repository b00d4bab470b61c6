// coverage.sqlite: what was delivered, by qualified chunk id, and how far each plan's segments have come.
import { join } from "node:path";
import { asBoolean, type Database, type Migrations } from "../base/sqlite.ts";
import type { Scope } from "../workspace/scope.ts";
import type { Plan } from "./plan.ts";

const MIGRATIONS: Migrations = [
  `CREATE TABLE deliveries (
     chunk TEXT NOT NULL,
     start_offset INTEGER NOT NULL,
     end_offset INTEGER NOT NULL,
     ends_chunk INTEGER NOT NULL,
     receipt TEXT,
     acknowledged INTEGER NOT NULL DEFAULT 0,
     PRIMARY KEY (chunk, start_offset, end_offset)
   ) STRICT, WITHOUT ROWID;
   CREATE INDEX deliveries_by_receipt ON deliveries (receipt) WHERE receipt IS NOT NULL;
   CREATE TABLE progress (
     plan TEXT NOT NULL,
     segment TEXT NOT NULL,
     closed_at TEXT,
     summary TEXT,
     outdated INTEGER NOT NULL,
     reviewed INTEGER NOT NULL,
     review_offset INTEGER NOT NULL,
     review_hash TEXT,
     claimed_by TEXT,
     lease_ends INTEGER,
     page_flags TEXT NOT NULL,
     PRIMARY KEY (plan, segment)
   ) STRICT;`,
];

/** Part or all of one chunk's masked text, written out in full. */
export interface Delivery {
  chunk: string;
  start: number;
  end: number;
  endsChunk: boolean;
  receipt: string | null;
}

/** How much of each chunk counts, from its start without a gap: a length, or WHOLE. */
export type Coverage = ReadonlyMap<string, number>;
export const WHOLE = Number.POSITIVE_INFINITY;

export interface SegmentProgress {
  closedAt: string | null;
  summary: string | null;
  /** Some of the source that the summary was written about has changed since. */
  outdated: boolean;
  /** A synthesis segment's review has been delivered to its end. */
  reviewed: boolean;
  /** Where a paged review goes on, and a hash of the text before that point. */
  reviewOffset: number;
  reviewHash: string | null;
  claimedBy: string | null;
  leaseEnds: number | null;
  /** The limits that it was last read with, so that a hint never asks for more than its reader can take. */
  pageFlags: string[];
}

export const NO_PROGRESS: SegmentProgress = {
  closedAt: null,
  summary: null,
  outdated: false,
  reviewed: false,
  reviewOffset: 0,
  reviewHash: null,
  claimedBy: null,
  leaseEnds: null,
  pageFlags: [],
};

/** A segment's progress by its id. */
export type PlanProgress = (segment: string) => SegmentProgress;

export function ledgerOf(scope: Scope): Database {
  return scope.host.databases.open(join(scope.folder, "coverage.sqlite"), MIGRATIONS);
}

export function recordDeliveries(scope: Scope, deliveries: readonly Delivery[]): void {
  const db = ledgerOf(scope);
  db.transaction(() => {
    for (const { chunk, start, end, endsChunk, receipt } of deliveries) {
      db.run(
        `INSERT INTO deliveries (chunk, start_offset, end_offset, ends_chunk, receipt) VALUES (?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET receipt = coalesce(excluded.receipt, receipt)`,
        ...[chunk, start, end, Number(endsChunk), receipt],
      );
    }
  });
}

/** Acknowledges all of the receipts, or none when some were never issued. Returns those. */
export function acknowledge(scope: Scope, receipts: readonly string[]): string[] {
  const db = ledgerOf(scope);
  return db.transaction(() => {
    const unknown = receipts.filter((receipt) => !db.get("SELECT 1 FROM deliveries WHERE receipt = ?", receipt));
    if (unknown.length === 0)
      for (const receipt of receipts) db.update("deliveries", { receipt }, { acknowledged: true });
    return unknown;
  });
}

export function readCoverage(scope: Scope, level: "served" | "acknowledged"): Coverage {
  const [db, least] = [ledgerOf(scope), Number(level === "acknowledged")];
  // Nearly all chunks are delivered whole, and a plain list of those loads much faster.
  const [wholes = "[]"] = db.column<string>(
    "SELECT json_group_array(chunk) FROM deliveries WHERE acknowledged >= ? AND start_offset = 0 AND ends_chunk",
    least,
  );
  const parts = db.objects<{ chunk: string; start: number; end: number | null }>(
    "'chunk', chunk, 'start', start_offset, 'end', iif(ends_chunk, NULL, end_offset)",
    "FROM deliveries WHERE acknowledged >= ? AND NOT (start_offset = 0 AND ends_chunk) ORDER BY chunk, start_offset",
    least,
  );
  const coverage = new Map<string, number>();
  for (const chunk of JSON.parse(wholes) as string[]) coverage.set(chunk, WHOLE);
  for (const { chunk, start, end } of parts) {
    const reached = coverage.get(chunk) ?? 0;
    if (start <= reached) coverage.set(chunk, Math.max(reached, end ?? WHOLE));
  }
  return coverage;
}

/** What counts under a plan: with receipts, only what was acknowledged. */
export function coverageUnder(scope: Scope, plan: Pick<Plan, "receiptKey"> | undefined): Coverage {
  return readCoverage(scope, plan?.receiptKey ? "acknowledged" : "served");
}

export function readProgress(scope: Scope, plan: Plan): PlanProgress {
  const rows = ledgerOf(scope).objects<SegmentProgress & { segment: string }>(
    `'segment', segment, 'closedAt', closed_at, 'summary', summary, 'outdated', ${asBoolean("outdated")},
     'reviewed', ${asBoolean("reviewed")}, 'reviewOffset', review_offset, 'reviewHash', review_hash,
     'claimedBy', claimed_by, 'leaseEnds', lease_ends, 'pageFlags', json(page_flags)`,
    "FROM progress WHERE plan = ?",
    plan.id,
  );
  const bySegment = new Map(rows.map(({ segment, ...progress }) => [segment, progress]));
  return (segment) => bySegment.get(segment) ?? NO_PROGRESS;
}

export function writeProgress(scope: Scope, plan: Plan, changes: Iterable<[string, Partial<SegmentProgress>]>): void {
  const db = ledgerOf(scope);
  db.transaction(() => {
    for (const [segment, change] of changes) {
      const key = { plan: plan.id, segment };
      if (db.get("SELECT 1 FROM progress WHERE plan = ? AND segment = ?", plan.id, segment))
        db.update("progress", key, change);
      else db.insert("progress", { ...key, ...NO_PROGRESS, ...change });
    }
  });
}

export function dropOtherProgress(scope: Scope, plan: Plan): void {
  ledgerOf(scope).run("DELETE FROM progress WHERE plan <> ?", plan.id);
}

export function resetLedger(scope: Scope): void {
  const db = ledgerOf(scope);
  db.transaction(() => {
    db.run("DELETE FROM deliveries");
    db.run("DELETE FROM progress");
  });
}
