// Each group of rows gives [work, what was measured, ...[target, whether it was met]].
import { appendFileSync, cpSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createAuwai } from "../dist/index.js";
import { corpus, peers, REPOS, unpackLinux } from "./corpus.mjs";
import { auwai, median, settle } from "./measure.mjs";

const COLD_RUNS = 3;
const PEER_ENV = { REPOMIX_TOKEN_CACHE: "0", CODEGRAPH_TELEMETRY: "0", CODEGRAPH_NO_DAEMON: "1", DO_NOT_TRACK: "1" };
const SEARCH = auwai("workspace", "search", "session token");

const describeCost = ({ wall, cpu, peak }) => `${wall.toFixed(1)} s, ${cpu.toFixed(1)} s of CPU, ${peak.toFixed(0)} MB`;
const describeRun = ({ ms, cpu }) => `${ms.toFixed(0)} ms, ${cpu.toFixed(0)} ms of CPU`;
const ratio = (a, b) => (a / b).toFixed(2);

function besideNodeRow(work, { bare, ...own }, most) {
  const measured = `${describeRun(own)}: ${ratio(own.ms, bare.ms)} times \`node -e 0\` (${describeRun(bare)})`;
  return [work, measured, ...(most ? [[`${most} times`, own.ms <= most * bare.ms]] : [])];
}

function medianCost(costs) {
  return Object.fromEntries(["wall", "cpu", "peak"].map((key) => [key, median(costs.map((cost) => cost[key]))]));
}

async function copyCorpus({ folder }, suffixes = [""]) {
  const repos = suffixes.flatMap((suffix) =>
    REPOS.map((repo) => {
      cpSync(join(corpus(), repo), join(folder, "corpus", repo + suffix), { recursive: true });
      return join(folder, "corpus", repo + suffix);
    }),
  );
  await settle();
  return repos;
}

/** From no workspace and no index. The files are in the system's cache, as they are for the peers. */
function coldStart({ folder, run, cost }, repos) {
  for (const path of [join(folder, "home"), ...repos.map((repo) => join(repo, ".auwai"))]) {
    rmSync(path, { recursive: true, force: true });
  }
  run(auwai("workspace", "create", "bench"));
  return cost([auwai("workspace", "add", ...repos), auwai("workspace", "survey")]);
}

function indexMegabytes(repos) {
  return repos.reduce((total, repo) => total + statSync(join(repo, ".auwai/index.sqlite")).size, 0) / 1e6;
}

async function* cold(scratch) {
  const repos = await copyCorpus(scratch);
  const pack = [...peers().repomix, "--quiet", "--output", join(scratch.folder, "pack.xml"), ...repos];
  const turns = Array.from({ length: COLD_RUNS }, () => [
    scratch.cost([pack], { env: PEER_ENV }),
    coldStart(scratch, repos),
  ]);
  const [peer, own] = [0, 1].map((side) => medianCost(turns.map((turn) => turn[side])));
  yield ["Cold `add` and `survey`", describeCost(own), ["under 250 MB", own.peak < 250]];
  yield [
    "repomix, packing with token counts and a secret scan",
    `${describeCost(peer)}: ${ratio(peer.wall, own.wall)} times the wall time, ${ratio(peer.cpu, own.cpu)} times the CPU`,
    ["1.5 times the wall time", peer.wall >= 1.5 * own.wall],
    ["1.5 times the CPU", peer.cpu >= 1.5 * own.cpu],
  ];
  yield ["The indexes on disk", `${indexMegabytes(repos).toFixed(1)} MB`, ["under 30 MB", indexMegabytes(repos) < 30]];
}

async function* codegraph(scratch) {
  const repos = await copyCorpus(scratch);
  const own = coldStart(scratch, repos);
  const tool = (...args) => [...peers().codegraph, ...args];
  const peer = scratch.cost(
    repos.map((repo) => tool("init", repo)),
    { env: PEER_ENV },
  );
  const measured = `${describeCost(peer)}: ${ratio(peer.wall, own.wall)} times the wall time, ${ratio(peer.cpu, own.cpu)} times the CPU`;
  yield ["codegraph `init`, which also builds a call graph", measured, ["10 times", peer.wall >= 10 * own.wall]];
  const query = () => scratch.run(tool("query", "session token"), { cwd: repos[1], env: PEER_ENV }).ms;
  yield [
    "codegraph `query`, in one repository, with no freshness check",
    `${median([query(), query(), query()]).toFixed(0)} ms`,
  ];
}

async function* search(scratch) {
  const repos = await copyCorpus(scratch);
  coldStart(scratch, repos);
  yield besideNodeRow("`search`, with its freshness check", scratch.besideNode(SEARCH), 3.5);
  const few = { runs: 5 };
  yield besideNodeRow(
    "`search --regex`",
    scratch.besideNode(auwai("workspace", "search", "--regex", "Set\\w+Deadline"), few),
  );
  const map = auwai("workspace", "map");
  yield ["`map`, the first time", describeCost(scratch.cost([map]))];
  yield [
    "`map` again",
    `${describeCost(scratch.cost([map]))}; the indexes then take ${indexMegabytes(repos).toFixed(1)} MB`,
  ];
  const before = (turn) => appendFileSync(join(repos[0], "net/http/cookie.go"), `\n// Edit ${turn}.\n`);
  yield besideNodeRow("`search` after one file was edited", scratch.besideNode(SEARCH, { before }), 6);
}

/** Chains of ten, so that one task in ten is ready. */
async function* tasks({ folder, env, besideNode }) {
  const { call } = createAuwai({ cwd: folder, env });
  await call("workspace.create", { name: "bench" });
  let made = 0;
  let last;
  for (const [size, most] of [
    [1000, 3],
    [10_000, 6],
  ]) {
    for (; made < size; made++) {
      const task = { title: `Carry out step ${made}`, desc: "It has some details. ".repeat(10) };
      last = (await call("task.create", { ...task, dependsOn: made % 10 === 0 ? [] : [last] })).id;
    }
    const at = `at ${size.toLocaleString("en")} tasks`;
    yield besideNodeRow(`\`task list --ready\` ${at}`, besideNode(auwai("task", "list", "--ready")), most);
    yield besideNodeRow(
      `\`task create\` ${at}`,
      besideNode(auwai("task", "create", "One more", "--depends-on", last)),
      most,
    );
  }
}

async function* brief(scratch) {
  const { folder, run, besideNode } = scratch;
  coldStart(scratch, await copyCorpus(scratch));
  const { segments } = JSON.parse(run(auwai("workspace", "fullread", "plan", "--json")).stdout);
  for (const { id } of segments.filter(({ kind }) => kind === "read")) {
    await createAuwai({ cwd: folder, env: scratch.env }).call("workspace.fullread.read", { segment: id });
  }
  const chunks = segments.flatMap((segment) => segment.chunks);
  const findings = Array.from({ length: 5000 }, (_, number) => ({
    title: `Remark ${number}`,
    content: "It deserves a second look. ".repeat(6),
    refs: [chunks[(number * 7919) % chunks.length]],
  }));
  writeFileSync(join(folder, "findings.jsonl"), findings.map((finding) => JSON.stringify(finding)).join("\n"));
  yield [
    "Recording 5,000 findings",
    describeCost(scratch.cost([auwai("workspace", "record", "--batch", "findings.jsonl")])),
  ];
  const { id } = JSON.parse(run(auwai("task", "create", "Expire session tokens", "--json")).stdout);
  for (const [work, flags] of [
    ["`brief` with those, and every chunk read", []],
    ["`brief --task`", ["--task", id]],
  ]) {
    const timing = besideNode(auwai("workspace", "brief", ...flags), { runs: 11 });
    yield [...besideNodeRow(work, timing), ["300 ms", timing.ms <= 300]];
  }
  yield besideNodeRow("`search` with those", besideNode(SEARCH, { runs: 11 }));
}

/** The corpus ten times, as thirty repositories. */
async function* tenfold(scratch) {
  const repos = await copyCorpus(scratch, [..."0123456789"]);
  const once = medianCost(Array.from({ length: COLD_RUNS }, () => coldStart(scratch, repos.slice(0, REPOS.length))));
  const all = coldStart(scratch, repos);
  yield [
    "Cold `add` and `survey` of ten times the corpus",
    `${describeCost(all)}: ${ratio(all.wall, once.wall)} times the wall time, ${ratio(all.cpu, once.cpu)} times the CPU`,
    ["12 times", all.wall <= 12 * once.wall],
    ["under 500 MB", all.peak < 500],
  ];
  yield besideNodeRow("`search` there", scratch.besideNode(SEARCH, { runs: 5 }));
}

async function* linux({ folder, run, cost, besideNode }) {
  const repo = unpackLinux(folder, run);
  await settle();
  run(auwai("workspace", "create", "bench"));
  yield [
    "Linux 6.1: `add`",
    `${describeCost(cost([auwai("workspace", "add", repo)]))}; the index takes ${indexMegabytes([repo]).toFixed(0)} MB`,
  ];
  yield ["Linux 6.1: `survey`", describeCost(cost([auwai("workspace", "survey")]))];
  const word = "tcp_retransmit_timer";
  for (const [work, command] of [
    [`\`search ${word}\``, auwai("workspace", "search", word)],
    [`\`rg ${word}\``, ["rg", word, repo]],
  ]) {
    yield [
      `Linux 6.1: ${work}`,
      `${describeRun(besideNode(command, { runs: 5 }))}, ${cost([command]).peak.toFixed(0)} MB`,
    ];
  }
}

export const ROWS = { cold, codegraph, search, tasks, brief, tenfold, linux };
