// What the clients ask for, and what each answer promises.
import { appendFileSync } from "node:fs";
import type { Sandbox } from "../support/sandbox.ts";
import type { Request } from "./fronts.ts";

export type Random = (below: number) => number;

/** Everything that was acknowledged, and so must be there at the end. */
export class Promises {
  tasks = new Map<string, { title: string; dependsOn: string[] }>();
  /** For each task, its last acknowledged description and any that were sent after it. */
  descriptions = new Map<string, string[]>();
  rejections: Array<{ id: string; notes: string }> = [];
  notes = new Map<string, string>();
  chunks = new Set<string>();
  closedSegments = new Set<string>();
  starts = new Map<string, number>();
}

export interface World {
  box: Sandbox;
  promised: Promises;
  /** The few tasks that every client starts, stops and reviews. */
  contested: string[];
  files: string[];
  segments: string[];
}

export interface Step extends Request {
  /** The refusals that a rule calls for. Any other error is a fault. */
  mayRefuse?: RegExp;
  onDone?(text: string): void;
}

interface Turn extends World {
  pick<T>(items: readonly T[]): T;
  /** Text that no other request has. */
  label: string;
  /** The tasks that only this client edits. */
  own: string[];
}

const WRONG_STATUS = /^cannot \w+ demo-\d+: it is |^demo-\d+ has just changed/;

function create({ promised, label, own, pick }: Turn): Step {
  const dependsOn = own.length % 2 === 1 ? [pick(own)] : [];
  return {
    operation: "task.create",
    tool: "task_create",
    input: { title: label, dependsOn },
    onDone(text) {
      const [id] = text.match(/demo-\d+/);
      if (promised.tasks.has(id)) throw new Error(`${id} was given out twice`);
      promised.tasks.set(id, { title: label, dependsOn });
      own.push(id);
    },
  };
}

function update(turn: Turn): Step {
  const { promised, label, own, pick } = turn;
  if (own.length === 0) return create(turn);
  const id = pick(own);
  promised.descriptions.set(id, [...(promised.descriptions.get(id) ?? [""]), label]);
  const onDone = () => void promised.descriptions.set(id, [label]);
  return { operation: "task.update", tool: "task_update", input: { id, desc: label }, onDone };
}

function onContested(verb: string, details: (id: string, turn: Turn) => Partial<Step> = () => ({})) {
  return (turn: Turn): Step => {
    const id = turn.pick(turn.contested);
    const { input, ...rest } = details(id, turn);
    return {
      operation: `task.${verb}`,
      tool: `task_${verb}`,
      input: { id, ...input },
      mayRefuse: WRONG_STATUS,
      ...rest,
    };
  };
}

function post(kind: string) {
  return ({ promised, label, files, pick }: Turn): Step => ({
    operation: `${kind}.post`,
    tool: `${kind}_post`,
    input: { title: label, ref: [`${pick(files)}:2-4`] },
    onDone(text) {
      const [id] = text.match(/\b[FD]\d+\b/);
      if (promised.notes.has(id)) throw new Error(`${id} was given out twice`);
      promised.notes.set(id, label);
    },
  });
}

function read({ promised, files, pick }: Turn, front: string): Step {
  return {
    operation: "workspace.read",
    tool: "read",
    input: { refs: [pick(files)] },
    // A server credits a page just after it has sent it, so only a command's exit status vouches for that.
    onDone(text) {
      if (front === "cli") for (const { id } of JSON.parse(text).chunks) promised.chunks.add(id);
    },
  };
}

function onSegment(verb: string, segment: string, input = {}): Step {
  const names = { operation: `workspace.fullread.${verb}`, tool: `fullread_${verb}` };
  return { ...names, input: { segment, ...input }, flagsOnly: true };
}

/** An edit first, so that searches also race to write the index. */
function searchAfterEdit({ box, label }: Turn): Step {
  appendFileSync(box.path("web/journal.txt"), `${label}\n`);
  return { operation: "workspace.search", tool: "search", input: { query: label } };
}

const MIX: Array<[weight: number, make: (turn: Turn, front: string) => Step]> = [
  [14, create],
  [14, update],
  [12, onContested("show")],
  [1, () => ({ operation: "task.list", tool: "task_list", input: { status: "working" }, flagsOnly: true })],
  [
    4,
    onContested("start", (id, { promised: { starts } }) => ({
      onDone: () => void starts.set(id, (starts.get(id) ?? 0) + 1),
    })),
  ],
  [1, onContested("stop")],
  [1, onContested("complete")],
  [
    3,
    onContested("reject", (id, { promised, label: notes }) => ({
      input: { notes },
      onDone: () => void promised.rejections.push({ id, notes }),
    })),
  ],
  [12, post("finding")],
  [5, post("decision")],
  [12, read],
  [8, ({ pick }) => ({ operation: "workspace.search", tool: "search", input: { query: pick(["step7", "limit"]) } })],
  [3, searchAfterEdit],
  [3, ({ label }) => ({ ...onSegment("next", ""), input: { claim: label } })],
  [4, ({ segments, pick }) => onSegment("read", pick(segments))],
  [
    3,
    ({ promised, segments, pick, label }) => {
      const segment = pick(segments);
      return {
        ...onSegment("done", segment, { summary: label }),
        mayRefuse: /^read-\d+ has \d+ of \d+ chunks? not delivered/,
        onDone: () => void promised.closedSegments.add(segment),
      };
    },
  ],
];

const TICKETS = MIX.flatMap(([weight, make]) => Array.from({ length: weight }, () => make));

/** One client's endless requests. */
export function* steps(world: World, front: string, client: number, random: Random): Generator<Step> {
  const own: string[] = [];
  const pick = <T>(items: readonly T[]): T => items[random(items.length)];
  for (let turn = 1; ; turn++) yield pick(TICKETS)({ ...world, pick, own, label: `client${client}turn${turn}` }, front);
}
