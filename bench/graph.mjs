// Measures the task runner through the built command line. Usage: npm run build && node bench/graph.mjs
// The exit status is 1 if a target is missed.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { createAuwai } from "../dist/index.js";

const CLI = join(import.meta.dirname, "../dist/cli.js");
const REPOS = ["api", "web"];
// It notes when it began, and adds one file to each repository.
const AGENT = `: > "$HOME/began/$AUWAI_TASK"; for repo in ${REPOS.join(" ")}; do echo done > "$repo/$AUWAI_TASK"; done`;

/** Runs `measure` in a new workspace of two repositories. */
async function inWorkspace(measure) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "auwai-bench-")));
  const env = { PATH: process.env.PATH, HOME: root, AUWAI_HOME: join(root, "home"), GIT_CONFIG_NOSYSTEM: "1" };
  const run = async (program, args) =>
    (await promisify(execFile)(program, args, { cwd: root, env, maxBuffer: 2 ** 28 })).stdout.trimEnd();
  const git = (repo, ...args) => run("git", ["-C", repo, ...args]);
  const { call } = createAuwai({ cwd: root, env });
  try {
    mkdirSync(join(root, "began"));
    writeFileSync(join(root, ".gitconfig"), "[user]\nname = Bench\nemail = bench@example.invalid\n");
    for (const repo of REPOS) {
      await git(".", "init", "--quiet", "--initial-branch=main", repo);
      writeFileSync(join(root, repo, "README.md"), `# ${repo}\n`);
      await git(repo, "add", "--all");
      await git(repo, "commit", "--quiet", "--message=Start");
    }
    await call("persona.create", { name: "instant", command: AGENT });
    await call("workspace.create", { name: "bench", repo: REPOS, persona: "instant" });
    return await measure({
      call,
      git,
      cli: (...args) => run(process.execPath, [CLI, ...args]),
      task: async (dependsOn = []) => (await call("task.create", { title: "Add a file", dependsOn })).id,
      began: (id) => statSync(join(root, "began", id)).mtimeMs,
    });
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** From the completion of each task's last dependency to the first instruction of its agent, in ms. */
async function handovers({ call, began }) {
  const { tasks } = await call("task.list", {});
  const completed = new Map(tasks.map(({ id, updatedAt }) => [id, Date.parse(updatedAt)]));
  return tasks
    .filter(({ dependsOn }) => dependsOn.length > 0)
    .map(({ id, dependsOn }) => began(id) - Math.max(...dependsOn.map((each) => completed.get(each))))
    .sort((a, b) => a - b);
}

/** 20 layers of 10. Each task waits for two in the layer before it, so the graph is full of diamonds. */
async function wholeGraph({ call, git, cli, task }) {
  const layers = [];
  for (let depth = 0; depth < 20; depth++) {
    const above = layers.at(-1);
    const layer = [];
    for (let at = 0; at < 10; at++) layer.push(await task(above && [above[at], above[(at + 1 + (depth % 9)) % 10]]));
    layers.push(layer);
  }
  const started = performance.now();
  await cli("workspace", "run", "--concurrency", "8", "--auto-complete");
  const seconds = (performance.now() - started) / 1000;

  for (const id of layers.at(-1)) await call("task.merge", { id });
  for (const repo of REPOS) {
    const trailers = await git(repo, "log", "--format=%(trailers:key=Auwai-Task,valueonly)", "main");
    assert.deepEqual(trailers.split(/\s+/).filter(Boolean).sort(), layers.flat().sort(), `the commits in ${repo}`);
  }
  return [["200 tasks at concurrency 8, all 400 commits present", seconds, "s", 90]];
}

/** A chain, so that a task waits for nothing but its dependency. */
async function handover(bench) {
  let last = await bench.task();
  for (let link = 0; link < 20; link++) last = await bench.task([last]);
  await bench.cli("workspace", "run", "--concurrency", "8", "--auto-complete");
  const waits = await handovers(bench);
  return [
    ["completion to the next agent's start, median of 20", waits[waits.length / 2], "ms", 500],
    ["completion to the next agent's start, worst of 20", waits.at(-1), "ms", 500],
  ];
}

async function simultaneousStarts({ call, cli, task }) {
  const ids = [];
  while (ids.length < 32) ids.push(await task());
  const started = performance.now();
  await Promise.allSettled(ids.map((id) => cli("task", "start", id)));
  const seconds = (performance.now() - started) / 1000;
  while ((await call("task.list", { status: "working" })).tasks.length > 0) await sleep(100);
  const { tasks } = await call("task.list", {});
  return [
    ["32 simultaneous starts: failures", tasks.filter(({ reason }) => reason !== "review").length, "", 0],
    ["32 simultaneous starts: until the last returned", seconds, "s"],
  ];
}

console.log(`Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(2)} at the start`);
for (const measure of [handover, simultaneousStarts, wholeGraph]) {
  for (const [label, value, unit, target] of await inWorkspace(measure)) {
    const verdict = target === undefined ? "" : `target ${target} ${unit}: ${value <= target ? "met" : "MISSED"}`;
    console.log(`${label.padEnd(54)}${value.toFixed(unit === "s" ? 1 : 0).padStart(7)} ${unit.padEnd(4)}${verdict}`);
    if (value > target) process.exitCode = 1;
  }
}
