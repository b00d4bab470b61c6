// Findings and decisions as text.
import { someOf } from "../base/text.ts";
import type { Discarding } from "../notes/closing.ts";
import { printNote } from "../notes/printing.ts";
import type { Decision, Finding } from "../ops/notes.ts";
import { lines } from "./layout.ts";

export function printDiscarding({ discarded, reopened }: Discarding): string {
  return lines(
    discarded.length > 0 && `Its notes are closed as discarded, and listed with --all: ${someOf(discarded, 10)}`,
    reopened.length > 0 && `The notes that it had closed are current again: ${someOf(reopened, 10)}`,
  );
}

export function printFinding(finding: Finding): string {
  return printNote({ ...finding, body: finding.content });
}

export function printDecision(decision: Decision): string {
  return printNote({ ...decision, body: decision.rationale });
}
