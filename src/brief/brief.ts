// The handoff digest: what is decided, what was found, what is open, and what to read next.
import { maskSecrets } from "../base/secrets.ts";
import { describeCoverage, readingOverview, type Tally } from "../fullread/overview.ts";
import type { Note, NoteKind } from "../notes/model.ts";
import { openNotes } from "../notes/notes.ts";
import { blockersOf } from "../tasks/graph.ts";
import { describeStatus, type Task } from "../tasks/model.ts";
import { titleForAgents } from "../tasks/quoting.ts";
import type { TaskGraph } from "../tasks/store.ts";
import type { Scope } from "../workspace/scope.ts";
import { openAvailableSources, type Sources } from "../workspace/sources.ts";
import { layOutBrief, type NoteList } from "./layout.ts";
import { describeLedger, isShared, type Owners, ownersOf } from "./owners.ts";
import { checkoutsFor } from "./task-files.ts";

/** The lists hold what the text shows. */
export interface Brief extends Owners {
  text: string;
  tokens: number;
  decisions: Note[];
  findings: Note[];
  tasks: Array<Pick<Task, "id" | "title" | "status" | "reason">>;
  coverage: Tally;
  nextSteps: string[];
  omitted: { decisions: number; findings: number; tasks: number };
}

export interface BriefRequest {
  maxTokens?: number | undefined;
  /** A repository alone has no tasks. */
  graph?: TaskGraph | undefined;
  /** Ranks the notes for this task; otherwise the newest come first. */
  task?: Task | undefined;
  /** When they are open already. */
  sources?: Sources | undefined;
}

export const DEFAULT_BRIEF_TOKENS = 4000;

export async function makeBrief(
  scope: Scope,
  { maxTokens = DEFAULT_BRIEF_TOKENS, graph, task, sources: open }: BriefRequest,
): Promise<Brief> {
  const sources = open ?? (await openAvailableSources(scope));
  const status = await readingOverview(sources);
  const notes = await openNotes(scope, sources, graph && task && checkoutsFor(graph, task));
  const rejected = notes.rejected();
  const owners = ownersOf(scope);
  const current = (kind: NoteKind): NoteList => {
    const newest = notes.list(kind, "current").reverse();
    const ranked = task ? notes.rank(newest, `${task.title} ${task.description}`) : newest;
    const ids = ranked.sort((a, b) => Number(rejected.has(a)) - Number(rejected.has(b)));
    let loaded: Note[] = [];
    const first = (count: number): Note[] => {
      if (count > loaded.length) loaded = loaded.concat(notes.read(ids.slice(loaded.length, count)));
      return loaded.slice(0, count);
    };
    return { length: ids.length, first };
  };
  const [decisions, findings] = [current("decision"), current("finding")];
  const unfinished = (graph?.all() ?? []).filter(
    ({ status, number }) => status !== "complete" && number !== task?.number,
  );

  const { text, tokens, shown } = layOutBrief(
    {
      title: `Brief: ${scope.name}${isShared(owners) ? `, with the notes of the workspace ${owners.notesOf.name}` : ""}`,
      decisions,
      findings,
      tasks: graph ? unfinished.map((each) => taskLine(graph, each)) : [],
      coverage: `${describeCoverage(status)}\nLedger: ${describeLedger(owners)}`,
      nextSteps: status.nextSteps,
    },
    maxTokens,
  );
  return {
    text,
    tokens,
    decisions: decisions.first(shown.decisions),
    findings: findings.first(shown.findings),
    tasks: unfinished
      .slice(0, shown.tasks)
      .map(({ id, title, status, reason }) => ({ id, title: maskSecrets(title), status, reason })),
    coverage: status.coverage,
    ...owners,
    nextSteps: status.nextSteps,
    omitted: {
      decisions: decisions.length - shown.decisions,
      findings: findings.length - shown.findings,
      tasks: unfinished.length - shown.tasks,
    },
  };
}

function taskLine(graph: TaskGraph, task: Task): string {
  const blockers = blockersOf(graph, task).map(({ id }) => id);
  return `- ${task.id} [${blockers.length > 0 ? `blocked by ${blockers.join(", ")}` : describeStatus(task)}] ${titleForAgents(task)}`;
}
