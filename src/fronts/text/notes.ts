// Findings and decisions as text.
import { someOf } from "../../base/index.ts";
import type { Decision, Finding } from "../../ops/index.ts";
import { type Discarding, printNote } from "../../reading/notes/index.ts";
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
