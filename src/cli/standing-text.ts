// How far a read has come, as text.
import { formatNumber, plural } from "../base/text.ts";
import { describeCoverage } from "../fullread/overview.ts";
import type { ReadingStatus } from "../fullread/status.ts";
import { fields, paragraphs } from "./layout.ts";
import { printFiles, printSkipped } from "./reports.ts";

const LISTED_FILES = 20;

export function printStanding(status: ReadingStatus, segmentTable = ""): string {
  const closed = status.segments.filter((segment) => segment.status === "closed").length;
  return paragraphs(
    fields({
      Coverage: describeCoverage(status),
      Segments: status.plan
        ? `${formatNumber(closed)} of ${formatNumber(status.segments.length)} closed`
        : "no plan yet",
      Changed: printFiles(status.changed, LISTED_FILES),
      New: printFiles(status.new, LISTED_FILES),
      Deleted: printFiles(status.deleted, LISTED_FILES),
      Masked: status.masked > 0 && plural(status.masked, "secret"),
    }),
    segmentTable,
    printSkipped(status.skipped),
    status.next[0] && `Next: ${status.next[0]}`,
  );
}

export function printVerify(status: ReadingStatus): string {
  const verdict = status.ok
    ? "Verified: all that is in scope has been delivered, as it is now."
    : `Not verified: ${status.problems.join("; ")}.`;
  return paragraphs(verdict, printStanding(status));
}
