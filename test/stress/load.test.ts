// STRESS_OPERATIONS=n sets the length. SEED=n varies each client's requests and the kills; the system decides
// how they interleave.
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { query } from "../support/databases.ts";
import { functions } from "../support/reading.ts";
import { finished, Sandbox } from "../support/sandbox.ts";
import { commandLine, httpServer, mcpServer } from "./fronts.ts";
import { Promises, type Random, steps, type World } from "./mix.ts";

const OPERATIONS = Number(process.env.STRESS_OPERATIONS ?? 20_000);
const KILLS = Math.max(20, OPERATIONS / 100);
const FRONTS = { cli: commandLine, mcp: mcpServer, http: httpServer };
const CLIENTS = Array.from({ length: 16 }, (_, at) => Object.keys(FRONTS)[at % 3]);
const HOURS = 3_600_000;

// Its lock lasts as long as any of its processes, so a second agent on one task cannot take it.
const AGENT = `exec 9> ~/agents/$AUWAI_TASK; flock -n 9 || echo $AUWAI_TASK >> ~/doubled
  echo $AUWAI_TASK >> ~/ran; date +%N >> work.txt; sleep 1`;

function seeded(stream: number): Random {
  const seed = fc.readConfigureGlobal().seed + stream;
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: OPERATIONS * 3 + KILLS * 100 });
  return (below) => numbers.pop() % below;
}

async function makeWorld(): Promise<World> {
  const box = new Sandbox();
  const names = Array.from({ length: 60 }, (_, at) => `part${at % 6}/file${at}.js`);
  const api = Object.fromEntries(names.map((name, at) => [name, functions(12, `step${at}x`)]));
  mkdirSync(box.path("agents"));
  await box.call("persona.create", { name: "agent", command: AGENT });
  await box.workspace({ api, web: { "journal.txt": "" } }, { persona: "agent" });
  const { segments } = await box.call("workspace.fullread.plan", {
    receipts: false,
    contextWindow: 8192,
    include: ["part*/**"],
  });
  const contested: string[] = [];
  while (contested.length < 6)
    contested.push((await box.call("task.create", { title: `Contested ${contested.length}`, repo: ["api"] })).id);
  return {
    box,
    contested,
    promised: new Promises(),
    files: names.map((name) => `api:${name}`),
    segments: segments.filter(({ kind }) => kind === "read").map(({ id }) => id),
  };
}

/** Its command line names this sandbox, so a reused process id is never hit. */
function killIfOurs(box: Sandbox, pid: number): boolean {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(box.root) && process.kill(pid, "SIGKILL");
  } catch {
    return false;
  }
}

/** Most of the time no agent is at work, so this starts one, and strikes anywhere from its setup to its commit. */
async function killSupervisor({ box, contested }: World, random: Random): Promise<boolean> {
  const id = contested[random(contested.length)];
  await finished(box.spawn(["task", "reject", id]));
  await finished(box.spawn(["task", "start", id]));
  await sleep(random(2000));
  const live = query(box.path("ws/.auwai/workspace/state.sqlite"), "SELECT * FROM sessions WHERE ended_at IS NULL");
  return live.some((session) => killIfOurs(box, session.supervisor_pid));
}

async function runLoad(world: World) {
  const { box } = world;
  const fronts = CLIENTS.map((kind) => FRONTS[kind](box));
  const tally: Record<string, number> = {};
  const count = (what: string) => {
    tally[what] = (tally[what] ?? 0) + 1;
  };
  const faults: string[] = [];
  let [sent, kills] = [0, 0];

  const client = async (kind: string, at: number) => {
    for (const step of steps(world, kind, at, seeded(at))) {
      sent++;
      const reply = await fronts[at].send(step);
      count(`${kind} ${reply.outcome}`);
      if (reply.outcome === "done") step.onDone?.(reply.text);
      if (reply.outcome === "refused" && !step.mayRefuse?.test(reply.text))
        faults.push(`${step.operation} through ${kind}: ${reply.text}`);
      if (sent >= OPERATIONS && kills >= KILLS) return;
    }
  };
  const killer = async (random: Random) => {
    for (; kills < KILLS; kills++) {
      while (sent < (OPERATIONS * (kills + 0.5)) / KILLS) await sleep(5);
      await sleep(random(50));
      let victim = random(3) === 0 && (await killSupervisor(world, random)) ? "supervisor" : undefined;
      for (let at = random(16); !victim; at = (at + 1) % 16) if (fronts[at].kill()) victim = CLIENTS[at];
      count(`${victim} killed`);
    }
  };
  try {
    await Promise.all([killer(seeded(CLIENTS.length)), ...CLIENTS.map(client)]);
  } finally {
    [sent, kills] = [OPERATIONS, KILLS];
    await Promise.all(fronts.map((front) => front.close()));
  }
  console.log(Object.fromEntries(Object.entries(tally).sort()));
  return faults;
}

async function expectPromisesKept({ box, promised }: World) {
  const tasks = new Map((await box.call("task.list", {})).tasks.map((task) => [task.id, task]));
  for (const [id, fields] of promised.tasks) expect(tasks.get(id), id).toMatchObject(fields);
  for (const [id, possible] of promised.descriptions) expect(possible, id).toContain(tasks.get(id).description);

  const { findings } = await box.call("finding.list", {});
  const { decisions } = await box.call("decision.list", {});
  const notes = new Map([...findings, ...decisions].map((note) => [note.id, note]));
  for (const [id, title] of promised.notes)
    expect(notes.get(id), id).toMatchObject({ title, refs: [{ stale: false }] });

  const stored = (file: string, sql: string) =>
    query(box.path("ws/.auwai/workspace", file), sql).map((row) => Object.values(row)[0]);
  const rejections = stored("state.sqlite", "SELECT 'demo-' || task || ' ' || text FROM feedback");
  for (const { id, notes } of promised.rejections) expect(rejections).toContain(`${id} ${notes}`);
  const attempts = stored("state.sqlite", "SELECT 'demo-' || task FROM sessions");
  for (const [id, starts] of promised.starts)
    expect(attempts.filter((each) => each === id).length, id).toBeGreaterThanOrEqual(starts);
  const covered = stored("coverage.sqlite", "SELECT chunk FROM deliveries");
  expect(covered).toEqual(expect.arrayContaining([...promised.chunks]));
  const closed = stored("coverage.sqlite", "SELECT segment FROM progress WHERE closed_at NOT NULL");
  expect(closed).toEqual(expect.arrayContaining([...promised.closedSegments]));
  for (const kind of [promised.tasks, promised.notes, promised.starts]) expect(kind.size).toBeGreaterThan(0);
}

test(`16 processes keep every promise through ${OPERATIONS} operations and ${KILLS} kills`, {
  timeout: 4 * HOURS,
}, async () => {
  const world = await makeWorld();
  const { box, contested } = world;
  expect.soft(await runLoad(world)).toEqual([]);

  const working = async () => (await box.call("task.list", { status: "working" })).tasks.map(({ id }) => id);
  await expect.poll(working, { timeout: 120_000, interval: 200 }).toEqual([]);
  await expectPromisesKept(world);

  // No attempt failed on what a killed process left behind, and each task can still be run.
  const state = box.path("ws/.auwai/workspace/state.sqlite");
  expect.soft(query(state, "SELECT id, summary FROM sessions WHERE outcome = 'failed'")).toEqual([]);
  for (const id of contested) {
    if ((await box.call("task.show", { id })).status === "complete") await box.call("task.reject", { id });
    expect(await box.call("task.start", { id, wait: true })).toMatchObject({ status: "paused", reason: "review" });
  }
  expect(new Set(box.read("ran").trim().split("\n"))).toEqual(new Set(contested));
  expect(existsSync(box.path("doubled")) && box.read("doubled")).toBe(false);

  const databases = readdirSync(box.root, { recursive: true }).filter((path) => path.endsWith(".sqlite"));
  expect(databases.length).toBeGreaterThanOrEqual(5);
  for (const path of databases) {
    expect(query(box.path(path), "PRAGMA integrity_check"), path).toEqual([{ integrity_check: "ok" }]);
    expect(query(box.path(path), "PRAGMA foreign_key_check"), path).toEqual([]);
  }
  box.git("api", "fsck", "--no-dangling");
});
