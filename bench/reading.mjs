// Times the reading side on real repositories. Usage: node bench/reading.mjs REPO...
// It works on clones in a scratch folder, so every index starts cold and the repositories are left alone.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createAuwai } from "../dist/index.js";

const sources = process.argv.slice(2).map((path) => resolve(path));
if (sources.length === 0) throw new Error("usage: node bench/reading.mjs REPO...");

const CLI = join(import.meta.dirname, "../dist/cli.js");
const RUNS = 11;
const EDITS = 200;
const scratch = mkdtempSync(join(tmpdir(), "auwai-bench-"));
const env = { PATH: process.env.PATH, HOME: scratch, AUWAI_HOME: join(scratch, "home") };
const { call } = createAuwai({ cwd: scratch, env });

const PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

function node(...args) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: scratch,
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (status !== 0) throw new Error(`${args.join(" ")} exited with ${status}\n${stdout}${stderr}`);
  return { ms: performance.now() - started, stdout, stderr };
}

const json = (...args) => JSON.parse(node(CLI, ...args, "--json").stdout);
const report = (work, figure, target = "") =>
  console.log(`${work.padEnd(46)}${figure}${target && `  (target: ${target})`}`);
const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;

function median(...args) {
  const times = Array.from({ length: RUNS }, () => node(...args).ms).sort((a, b) => a - b);
  return `${Math.round(times[RUNS >> 1])} ms`;
}

function readEverything() {
  const chunks = [];
  for (
    let segment = json("workspace", "fullread", "next").segment;
    segment;
    segment = json("workspace", "fullread", "next").segment
  ) {
    for (let more = true; more; ) {
      const page = json("workspace", "fullread", "read", "--segment", segment.id);
      chunks.push(...page.chunks.map(({ text: _text, ...place }) => place));
      more = page.more;
    }
    json("workspace", "fullread", "done", "--segment", segment.id, "--summary", "Read");
  }
  return chunks;
}

let seed = 1;
function pick(items) {
  seed = (seed * 48_271) % 2_147_483_647;
  return items[seed % items.length];
}

/** Adds 1 to 10 lines to one function, or renames it, and counts the chunks that lose their coverage. */
async function chunksVoidedByAnEdit(chunks) {
  const { repo, path } = pick(chunks);
  const file = join(scratch, repo, path);
  const original = readFileSync(file, "utf8");
  const heads = [...original.matchAll(/^([ \t]*)(?:func (?:\(.*?\) )?|def |(?:export )?function )(\w+)(.*\n)/gm)];
  if (heads.length === 0) return undefined;
  const { 0: head, 1: indent, 2: name, index } = pick(heads);
  const lines = pick([0, 1, 3, 10]);
  const edited =
    lines === 0 ? head.replace(name, `${name}Renamed`) : head + `${indent}    value = compute(value)\n`.repeat(lines);
  writeFileSync(file, original.slice(0, index) + edited + original.slice(index + head.length));
  const { coverage } = await call("workspace.fullread.status", {});
  writeFileSync(file, original);
  return coverage.chunks - coverage.covered;
}

/** Records 5,000 findings that cite `chunks`, and returns a task whose agent counts those that it is given. */
function timeBriefs(where, chunks) {
  const findings = Array.from({ length: 5000 }, (_, number) => {
    const { id, path } = pick(chunks);
    return JSON.stringify({
      title: `Remark ${number} on ${path}`,
      content: "It deserves a second look. ".repeat(6),
      refs: [id],
    });
  });
  writeFileSync(join(scratch, "findings.jsonl"), findings.join("\n"));
  report(
    `record 5,000 findings on ${where}`,
    seconds(node(CLI, "workspace", "record", "--batch", "findings.jsonl").ms),
  );
  const task = json("task", "create", "Expire session tokens", "--persona", "counter");
  report("  brief", median(CLI, "workspace", "brief"), "300 ms");
  report("  brief --task", median(CLI, "workspace", "brief", "--task", task.id), "300 ms");
  return task;
}

try {
  console.log(`${cpus().length} cores, ${cpus()[0].model}, Node ${process.version}`);
  for (const source of sources) execFileSync("git", ["clone", "--quiet", source, basename(source)], { cwd: scratch });
  cpSync(join(import.meta.dirname, "../examples/shop-api"), join(scratch, "small"), { recursive: true });
  json("persona", "create", "counter", "--command", 'grep -c "^- F" "$AUWAI_CONTEXT_FILE"');
  // Files written in the last two seconds are always compared by content, which a real checkout is spared.
  await sleep(2100);

  const up = node("--import", PEAK, CLI, "up", ...sources.map((source) => basename(source)));
  console.log(up.stdout.split("\n")[0]);
  report("up, cold", `${seconds(up.ms)}, ${Math.round(Number(up.stderr) / 1024)} MB`, "15 s, 400 MB");
  report("up, again", seconds(node(CLI, "up", basename(sources[0])).ms));
  report("node -e 0", median("-e", "0"));
  report("search", median(CLI, "workspace", "search", "session token"));

  const started = performance.now();
  const { segments, skipped } = json("workspace", "fullread", "plan", "--all-files");
  const chunks = readEverything();
  const { coverage } = json("workspace", "fullread", "verify");
  report(`plan, next, read, done: ${segments.length} segments`, seconds(performance.now() - started));
  report("verify", `passes: ${coverage.covered} of ${coverage.chunks} chunks, ${skipped.length} files skipped`);

  const task = timeBriefs("the repositories", chunks);
  const run = node(CLI, "task", "start", task.id, "--wait", "--json");
  report(
    "task start --wait",
    `${seconds(run.ms)}, ${JSON.parse(run.stdout).lastAttempt.summary} findings in its context`,
  );

  const voided = [];
  for (let tries = 0; voided.length < EDITS && tries < EDITS * 20; tries++)
    voided.push(...[await chunksVoidedByAnEdit(chunks)].filter(Boolean));
  const counts = [...new Set(voided)]
    .sort((a, b) => a - b)
    .map((size) => `${size} in ${voided.filter((each) => each === size).length}`);
  report(`chunks to read again, over ${voided.length} edits`, counts.join(", "), "at most 3");

  env.AUWAI_WORKSPACE = json("up", "small").workspace.slug;
  json("workspace", "fullread", "plan");
  timeBriefs("four files", readEverything());
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
