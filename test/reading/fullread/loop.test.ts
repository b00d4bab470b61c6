import { spawn } from "node:child_process";
import { renameSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { functions, readToTheEnd } from "../../support/reading.ts";
import { finished, PROJECT, Sandbox } from "../../support/sandbox.ts";

async function planned(size = 120) {
  const box = new Sandbox();
  await box.workspace({ api: { "a.js": functions(size) }, web: { "b.js": functions(10, "view") } });
  const { segments } = await box.call("workspace.fullread.plan", { contextWindow: 4096 });
  return { box, segments, reads: segments.filter(({ kind }) => kind === "read") };
}

async function closeReads(box: Sandbox, reads) {
  for (const { id } of reads) {
    await box.call("workspace.fullread.read", { segment: id });
    await box.call("workspace.fullread.done", { segment: id, summary: `About ${id}` });
  }
}

describe("done", () => {
  test("is refused until every chunk was delivered, and names those that were not", async () => {
    const box = new Sandbox();
    await box.workspace({ api: undefined, web: undefined });
    const [first, second] = (await box.call("workspace.fullread.plan", {})).segments[0].chunks;
    await box.call("workspace.search", { query: "api web" });
    await box.call("workspace.map", {});
    expect((await box.refusal("workspace.fullread.done", { segment: "read-1" })).message).toContain(
      `2 of 2 chunks not delivered in full: ${first}, ${second}`,
    );

    await box.call("workspace.read", { refs: [first] });
    expect((await box.refusal("workspace.fullread.done", { segment: "read-1" })).message).toMatch(
      new RegExp(`1 of 2 .*: ${second}$`),
    );
    await box.call("workspace.read", { refs: ["web:README.md"] });
    await box.call("workspace.fullread.done", { segment: "read-1" });
    expect((await box.call("workspace.fullread.next", {})).segment).toMatchObject({
      id: "synthesis-1",
      kind: "synthesis",
    });
  });
});

describe("a synthesis segment", () => {
  test("waits for those under it, shows summaries and findings but no source, and closes after that review", async () => {
    const { box, reads } = await planned(40);
    const segment = "synthesis-1";
    expect((await box.refusal("workspace.fullread.read", { segment })).message).toContain("waits for read-1");
    expect((await box.refusal("workspace.fullread.done", { segment })).message).toContain("waits for read-1");
    await closeReads(box, reads);
    await box.call("finding.post", { title: "Doubling overflows", ref: ["api:a.js:3"] });
    expect((await box.refusal("workspace.fullread.done", { segment })).message).toContain("findings review");

    const { chunks, review, more } = await box.call("workspace.fullread.read", { segment });
    expect([chunks, more]).toEqual([[], false]);
    expect(review).toMatch(/About read-1.*Doubling overflows/s);
    expect(review).not.toContain("input * 2");
    expect((await box.call("workspace.fullread.verify", {})).problems).toEqual(["1 segment still open"]);
    await box.call("workspace.fullread.done", { segment });
    expect(await box.call("workspace.fullread.next", {})).toMatchObject({ segment: null, finished: true });
  });

  test("that outgrows the window is paged, and no finding is passed over when the list changes meanwhile", async () => {
    const { box, reads } = await planned(10);
    await closeReads(box, reads);
    const titles = Array.from({ length: 600 }, (_, index) => `Finding number ${index} of many.`);
    box.write("findings.jsonl", titles.map((title) => JSON.stringify({ title })).join("\n"));
    await box.call("workspace.record", { batch: "findings.jsonl" });

    const segment = "synthesis-1";
    let page = await box.call("workspace.fullread.read", { segment });
    expect(page.more).toBe(true);
    await box.refusal("workspace.fullread.done", { segment });
    await box.call("finding.resolve", { id: "F1" });
    let seen = page.review;
    while (page.more) {
      page = await box.call("workspace.fullread.read", { segment });
      seen += page.review;
    }
    expect(titles.filter((title) => !seen.includes(title))).toEqual([]);
    await box.call("workspace.fullread.done", { segment });
  });

  test("stands in levels when one cannot hold all the summaries", async () => {
    const { box, segments } = await planned(300);
    const syntheses = segments.filter(({ kind }) => kind === "synthesis");
    expect(syntheses.length).toBeGreaterThan(2);
    expect(syntheses.flatMap(({ covers }) => covers)).toEqual(segments.slice(0, -1).map(({ id }) => id));
    await readToTheEnd(box);
    expect((await box.call("workspace.fullread.verify", {})).ok).toBe(true);
  });
});

describe("several readers", () => {
  test("each get a segment of their own, until the lease runs out", async () => {
    const { box } = await planned();
    const claim = async (name: string, lease = 600) =>
      (await box.call("workspace.fullread.next", { claim: name, lease })).segment?.id;
    expect([await claim("a"), await claim("b"), await claim("a")]).toEqual(["read-1", "read-2", "read-1"]);
    expect((await box.call("workspace.fullread.status", {})).segments[1]).toMatchObject({
      status: "claimed",
      claimedBy: "b",
    });

    await claim("a", 1);
    await expect.poll(async () => (await box.call("workspace.fullread.status", {})).segments[0].status).toBe("open");
    expect([await claim("c"), await claim("a")]).toEqual(["read-1", "read-3"]);
  });

  test("keep their name and their page size in the commands that they are given", async () => {
    const { box } = await planned();
    const segment = (await box.call("workspace.fullread.next", { claim: "a" })).segment.id;
    await box.call("workspace.fullread.read", { segment, maxBytes: 2000 });
    expect((await box.refusal("workspace.fullread.done", { segment })).hint).toMatch(/--missing --max-bytes 2000$/);
    await box.call("workspace.fullread.read", { segment });
    expect((await box.call("workspace.fullread.done", { segment })).next).toMatch(/fullread next .*--claim a$/);
  });

  test("are told to wait, not that the plan is finished, while the rest is leased", async () => {
    const { box } = await planned(5);
    await box.call("workspace.fullread.next", { claim: "a" });
    expect(await box.call("workspace.fullread.next", { claim: "b" })).toMatchObject({ segment: null, finished: false });
  });

  test("in eight processes finish one plan, with no segment read twice and none missed", async () => {
    const { box, segments } = await planned(400);
    const reader = box.write(
      "reader.mjs",
      `import { createAuwai } from ${JSON.stringify(`${PROJECT}/dist/index.js`)};
      const { call } = createAuwai();
      for (let segment; (segment = (await call("workspace.fullread.next", { claim: process.argv[2] })).segment?.id); ) {
        await call("workspace.fullread.read", { segment });
        await call("workspace.fullread.done", { segment });
        console.log(segment);
      }`,
    );
    const readers = await Promise.all(
      [..."abcdefgh"].map((name) => finished(spawn(process.execPath, [reader, name], { env: box.env }))),
    );
    expect(readers.map(({ status, stderr }) => [status, stderr])).toEqual(Array(8).fill([0, ""]));
    expect(readers.flatMap(({ stdout }) => stdout.split("\n").filter(Boolean)).sort()).toEqual(
      segments.map(({ id }) => id).sort(),
    );
    expect((await box.call("workspace.fullread.verify", {})).ok).toBe(true);
  });
});

describe("a repository alone", () => {
  test("has a ledger that neither credits nor resets the workspace's", async () => {
    const box = new Sandbox();
    await box.workspace({ api: { "src/a.js": "a\n", "b.js": "b\n" } });
    const alone = (...args: string[]) => box.json(args, { cwd: "api/src" });
    const covered = async () => [
      (await alone("fullread", "status")).coverage.covered,
      (await box.call("workspace.fullread.status", {})).coverage.covered,
    ];

    await alone("fullread", "plan");
    await alone("fullread", "read", "--segment", "read-1");
    await alone("fullread", "done", "--segment", "read-1", "--summary", "Both");
    expect(await covered()).toEqual([2, 0]);
    expect(JSON.parse(box.read("api/.auwai/fullread.json")).version).toBe(1);

    await box.call("workspace.read", { refs: ["api:b.js"] });
    expect((await alone("fullread", "plan", "--force")).next).toBe("auwai fullread next");
    expect(await covered()).toEqual([0, 1]);
  });

  test("keeps its ledger and notes when its folder is renamed", async () => {
    const box = new Sandbox();
    box.repo("api");
    await box.json(["read", "README.md:1"], { cwd: "api" });
    await box.json(["record", "--batch", "-"], { cwd: "api", input: '{"title": "Mine", "refs": ["README.md"]}' });
    renameSync(box.path("api"), box.path("moved"));
    expect(await box.json(["brief"], { cwd: "moved" })).toMatchObject({
      coverage: { covered: 1 },
      findings: [{ title: "Mine", stale: false }],
    });
  });
});

test("lcov shows which lines were read", async () => {
  const box = new Sandbox();
  await box.workspace({ api: { "read.txt": "1\n2\n", "unread.txt": "1" } });
  await box.call("workspace.read", { refs: ["api:read.txt"] });
  expect((await box.cli(["workspace", "fullread", "status", "--format", "lcov"])).stdout).toBe(
    `TN:\nSF:${box.path("api/read.txt")}\nDA:1,1\nDA:2,1\nLF:2\nLH:2\nend_of_record\n` +
      `TN:\nSF:${box.path("api/unread.txt")}\nDA:1,0\nLF:1\nLH:0\nend_of_record\n`,
  );
});
