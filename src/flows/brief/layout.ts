// Fits the parts of a brief to a budget. Room is given in one order, and the page is printed in another.
import {
  AuwaiError,
  advise,
  countTokens,
  fitsTokens,
  largestFitting,
  maskSecrets,
  offerAgain,
  plural,
  printable,
} from "../../base/index.ts";
import { type Note, noteHeadline, printNote } from "../../reading/notes/index.ts";

/** Notes that are loaded only as far as they are asked for. */
export interface NoteList {
  length: number;
  first(count: number): Note[];
}

export interface BriefParts {
  title: string;
  /** Each list has the most important entry first. */
  decisions: NoteList;
  findings: NoteList;
  tasks: readonly string[];
  coverage: string;
  nextSteps: readonly string[];
}

/** How many entries of each part have room. */
export interface Shown {
  decisions: number;
  /** The decisions that have room for their reasons too. */
  rationales: number;
  findings: number;
  tasks: number;
  reading: number;
}

/** One long note must not crowd out all the others. */
const MAX_NOTE_LENGTH = 1200;
const TASKS_BEFORE_FINDINGS = 10;

export function layOutBrief(parts: BriefParts, maxTokens: number): { text: string; tokens: number; shown: Shown } {
  const earlyTasks = Math.min(parts.tasks.length, TASKS_BEFORE_FINDINGS);
  const queue: Array<[part: keyof Shown, entries: number]> = [
    ["decisions", parts.decisions.length],
    ["reading", 1],
    ["tasks", earlyTasks],
    ["rationales", parts.decisions.length],
    ["findings", parts.findings.length],
    ["tasks", parts.tasks.length - earlyTasks],
  ];

  const print = printer(parts);
  let shown: Shown = { decisions: 0, rationales: 0, findings: 0, tasks: 0, reading: 0 };
  for (const [part, entries] of queue) {
    const withMore = (count: number): Shown => ({ ...shown, [part]: shown[part] + count });
    shown = withMore(largestFitting(entries, (count) => fitsTokens(print(withMore(count)), maxTokens)));
    // Nothing may take room from a current decision.
    if (shown.decisions < parts.decisions.length) break;
  }

  const text = print(shown);
  const tokens = countTokens(text);
  if (tokens <= maxTokens) return { text, tokens, shown };
  throw new AuwaiError(
    "too_small",
    `no brief fits in ${plural(maxTokens, "token")}`,
    advise`pass ${offerAgain({ maxTokens: tokens })} or more`,
  );
}

function printer({ title, decisions, findings, tasks, coverage, nextSteps }: BriefParts): (shown: Shown) => string {
  const entry = (note: Note, inFull: boolean): string =>
    inFull ? printNote(note, MAX_NOTE_LENGTH) : noteHeadline(note);
  const section = (heading: string, total: number, lines: readonly string[]): string | false =>
    (total === 0 || lines.length > 0) && `## ${heading}\n${lines.join("\n") || "None."}`;

  return (shown) => {
    const unexplained = decisions
      .first(shown.decisions)
      .slice(shown.rationales)
      .filter(({ body }) => body !== "").length;
    const omitted = [
      shown.decisions < decisions.length && plural(decisions.length - shown.decisions, "decision"),
      unexplained > 0 && plural(unexplained, "rationale"),
      shown.findings < findings.length && plural(findings.length - shown.findings, "finding"),
      shown.tasks < tasks.length && plural(tasks.length - shown.tasks, "open task"),
      shown.reading === 0 && "coverage and the next reads",
    ].filter(Boolean);
    const sections = [
      `# ${title}`,
      section(
        "Decisions",
        decisions.length,
        decisions.first(shown.decisions).map((note, at) => entry(note, at < shown.rationales)),
      ),
      section(
        "Findings",
        findings.length,
        findings.first(shown.findings).map((note) => entry(note, true)),
      ),
      tasks.length > 0 && section("Open tasks", tasks.length, tasks.slice(0, shown.tasks).map(maskSecrets)),
      shown.reading > 0 && `## Coverage\n${coverage}`,
      shown.reading > 0 &&
        section(
          "Next reads",
          nextSteps.length,
          nextSteps.map((command) => `    ${command}`),
        ),
      omitted.length > 0 && `Left out for room: ${omitted.join(", ")}.`,
    ];
    return printable(`${sections.filter(Boolean).join("\n\n")}\n`);
  };
}
