// The handoff digest: what is decided, what was found, what is open, and what to read next.
import { describeCoverage, readingStatus, type Tally } from "../fullread/status.ts";
import type { Note, NoteKind } from "../notes/model.ts";
import { loadNotes, maskNote } from "../notes/notes.ts";
import { blockersOf } from "../tasks/graph.ts";
import { describeStatus, type Task } from "../tasks/model.ts";
import type { TaskGraph } from "../tasks/store.ts";
import type { Scope } from "../workspace/scope.ts";
import { openAvailableSources } from "../workspace/sources.ts";
import { layOutBrief } from "./layout.ts";
import { rankByRelevance } from "./relevance.ts";

/** The lists hold what the text shows. */
export interface Brief {
  text: string;
  tokens: number;
  decisions: Note[];
  findings: Note[];
  tasks: Array<Pick<Task, "id" | "title" | "status" | "reason">>;
  coverage: Tally;
  next: string[];
  omitted: { decisions: number; findings: number; tasks: number };
}

export interface BriefRequest {
  maxTokens?: number | undefined;
  /** A repository alone has no tasks. */
  graph?: TaskGraph | undefined;
  /** Ranks the notes for this task; otherwise the newest come first. */
  task?: Task | undefined;
}

export const DEFAULT_BRIEF_TOKENS = 4000;

export async function makeBrief(
  scope: Scope,
  { maxTokens = DEFAULT_BRIEF_TOKENS, graph, task }: BriefRequest,
): Promise<Brief> {
  const sources = await openAvailableSources(scope);
  const status = await readingStatus(sources);
  const notes = (await loadNotes(scope, sources)).reverse();
  const current = (kind: NoteKind): Note[] => {
    const ofKind = notes.filter((note) => note.kind === kind && note.status === "current");
    return task ? rankByRelevance(ofKind, `${task.title} ${task.description}`) : ofKind;
  };
  const [decisions, findings] = [current("decision"), current("finding")];
  const open = (graph?.all() ?? []).filter(({ status, number }) => status !== "complete" && number !== task?.number);

  const { text, tokens, shown } = layOutBrief(
    {
      title: `Brief: ${scope.name}`,
      decisions,
      findings,
      tasks: graph ? open.map((each) => taskLine(graph, each)) : [],
      coverage: describeCoverage(status),
      next: status.next,
    },
    maxTokens,
  );
  return {
    text,
    tokens,
    decisions: decisions.slice(0, shown.decisions).map(maskNote),
    findings: findings.slice(0, shown.findings).map(maskNote),
    tasks: open.slice(0, shown.tasks).map(({ id, title, status, reason }) => ({ id, title, status, reason })),
    coverage: status.coverage,
    next: status.next,
    omitted: {
      decisions: decisions.length - shown.decisions,
      findings: findings.length - shown.findings,
      tasks: open.length - shown.tasks,
    },
  };
}

function taskLine(graph: TaskGraph, task: Task): string {
  const blockers = blockersOf(graph, task).map(({ id }) => id);
  return `- ${task.id} [${blockers.length > 0 ? `blocked by ${blockers.join(", ")}` : describeStatus(task)}] ${task.title}`;
}
