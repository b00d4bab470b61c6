import { formatNumber, plural, someOf } from "../../base/text.ts";
import { describeSelection } from "../../fullread/inventory.ts";
import { printPage } from "../../fullread/page.ts";
import type { SegmentStatus } from "../../fullread/status.ts";
import * as ops from "../../ops/fullread.ts";
import { command } from "../command.ts";
import { lines, paragraphs, table } from "../layout.ts";
import { printSegments, printSkipped } from "../reports.ts";
import { printStanding, printVerify } from "../standing-text.ts";

const LISTED_FILES = 20;
const LISTED_SEGMENTS = 20;

function segmentRow({ id, kind, status, claimedBy, coverage, stale }: SegmentStatus): string[] {
  const remarks = [
    kind === "read" && `${formatNumber(coverage.covered)} of ${plural(coverage.chunks, "chunk")}`,
    coverage.partial > 0 && `${coverage.partial} in part`,
    coverage.served > coverage.covered &&
      `${formatNumber(coverage.served - coverage.covered)} served without a receipt`,
    stale > 0 && `${formatNumber(stale)} stale`,
    claimedBy && `leased to ${claimedBy}`,
  ];
  return [`  ${id}`, status, remarks.filter(Boolean).join(", ")];
}

export const commands = [
  command({
    operation: ops.fullreadPlan,
    examples: [
      "--workspace shop --context-window 65536",
      "--workspace shop --receipts --exclude '*.md'",
      "--workspace shop --refresh",
    ],
    print: (plan) =>
      paragraphs(
        printSegments(
          plan,
          plan.segments.filter(({ closed }) => !closed),
        ),
        printSkipped(plan.skipped),
        `Next: ${plan.next}`,
      ),
  }),
  command({
    operation: ops.fullreadNext,
    examples: ["--workspace shop", "--workspace shop --claim reader-1"],
    print: ({ segment, finished, open, leaseEndsAt, scope, next }) =>
      lines(
        segment &&
          `${segment.id}: ${segment.kind === "read" ? plural(segment.tokens, "token") : "the findings review"}; ${plural(open, "segment")} open`,
        !segment &&
          (finished
            ? "Every segment is closed."
            : "All that can be read now is leased to other readers. Ask again later."),
        leaseEndsAt && `Leased until ${leaseEndsAt}`,
        describeSelection(scope) && `Scope: ${describeSelection(scope)}`,
        next && `Next: ${next}`,
      ),
  }),
  command({
    operation: ops.fullreadRead,
    examples: ["--workspace shop --segment read-1", "--workspace shop --segment read-1 --max-bytes 8000"],
    print: printPage,
  }),
  command({
    operation: ops.fullreadAck,
    examples: ["--workspace shop --receipt 482910365,730148226"],
    print: ({ acknowledged, missing }) =>
      lines(
        `Counted ${plural(acknowledged, "receipt")}.`,
        missing && `Still missing: ${someOf(missing, LISTED_FILES) || "none"}`,
      ),
  }),
  command({
    operation: ops.fullreadDone,
    examples: ['--workspace shop --segment read-1 --summary "Sessions and the HTTP routes"'],
    print: ({ segment, next }) => `Closed ${segment.id}.\nNext: ${next}`,
  }),
  command({
    operation: ops.fullreadStatus,
    examples: ["--workspace shop", "--workspace shop --format lcov > read.info"],
    print(status) {
      const listed = status.segments.filter(
        (each) => status.segments.length <= LISTED_SEGMENTS || each.status !== "closed" || each.stale > 0,
      );
      const rest = listed.length - LISTED_SEGMENTS;
      return (
        status.lcov ??
        printStanding(
          status,
          lines(table(listed.slice(0, LISTED_SEGMENTS).map(segmentRow)), rest > 0 && `  … ${formatNumber(rest)} more`),
        )
      );
    },
  }),
  command({
    operation: ops.fullreadVerify,
    examples: ["--workspace shop"],
    print: printVerify,
    failed: ({ ok }) => !ok,
  }),
];
