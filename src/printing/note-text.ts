// Findings and decisions as text.
import { printNote } from "../notes/printing.ts";
import type { Decision, Finding } from "../ops/notes.ts";

export function printFinding(finding: Finding): string {
  return printNote({ ...finding, body: finding.content });
}

export function printDecision(decision: Decision): string {
  return printNote({ ...decision, body: decision.rationale });
}
