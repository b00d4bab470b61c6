import { rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { functions, readToTheEnd } from "../../support/reading.ts";
import { Sandbox } from "../../support/sandbox.ts";

const WINDOW = { contextWindow: 5000 };
const FILES = Object.fromEntries(
  ["docs/a", "lib/b", "lib/c", "src/d", "src/e", "test/f"].map((path) => [`${path}.js`, functions(25, path.at(-1))]),
);

async function finishedRead() {
  const box = new Sandbox();
  await box.workspace({ api: FILES });
  await box.call("workspace.fullread.plan", WINDOW);
  await readToTheEnd(box);
  const segments = async () =>
    (await box.call("workspace.fullread.status", {})).segments.map(({ id, status, summary, coverage }) => ({
      id,
      status,
      summary,
      chunks: coverage.chunks,
    }));
  const first = await segments();
  expect(first.length).toBeGreaterThan(3);
  return { box, segments, first, plan: (input) => box.call("workspace.fullread.plan", input) };
}

test.each([["src"], ["lib/c.js"], ["docs", "test"]])(
  "a plan for %s alone, then for everything, has every segment and summary again",
  async (...include) => {
    const { box, segments, first, plan } = await finishedRead();
    await plan({ include });
    await readToTheEnd(box);
    await plan({ include: [""] });
    expect(await segments()).toEqual(first);
    expect((await box.call("workspace.fullread.verify", {})).ok).toBe(true);
  },
);

test("summaries come back with a branch that was left", async () => {
  const { box, segments, first, plan } = await finishedRead();
  box.git("api", "switch", "-qc", "other");
  box.git("api", "rm", "-rq", "lib");
  box.commit("api", { "src/d.js": functions(30, "changed") });
  await plan({});
  await readToTheEnd(box);
  box.git("api", "switch", "-q", "main");
  await plan({});
  expect(await segments()).toEqual(first);
});

test.each([
  ["--force", { force: true, ...WINDOW }],
  ["--receipts", { receipts: true }],
])("%s reopens segments, which keep their summaries and need their source again", async (_, input) => {
  const { box, segments, first, plan } = await finishedRead();
  await plan(input);
  expect(await segments()).toEqual(first.map((segment) => ({ ...segment, status: "open" })));
  expect((await box.refusal("workspace.fullread.done", { segment: "read-1" })).code).toBe("refused");
});

test.each([3200, 100_000])("--force with a window of %i still shows each summary once", async (contextWindow) => {
  const { segments, first, plan } = await finishedRead();
  await plan({ force: true, contextWindow });
  const summaries = (all) => all.flatMap(({ summary }) => summary?.split("\n\n") ?? []).sort();
  expect(summaries(await segments())).toEqual(summaries(first));
});

test("a plan file that was deleted takes no summary with it", async () => {
  const { box, segments, first, plan } = await finishedRead();
  rmSync(box.path("ws/.auwai/workspace/fullread.json"));
  await plan(WINDOW);
  expect(await segments()).toEqual(first);
});

test("a summary that was revised comes back as revised, and its synthesis wants another look", async () => {
  const { box, segments, plan } = await finishedRead();
  await box.call("workspace.fullread.done", { segment: "read-1", summary: "Better" });
  await plan({ include: ["test"] });
  await plan({ include: [""], refresh: true });
  const all = await segments();
  expect([all[0].summary, all.at(-1).status]).toEqual(["Better", "open"]);
  expect((await box.call("workspace.fullread.read", { segment: "synthesis-1" })).review).toContain("About synthesis-1");
});

test("after any plans, the first scope brings back every summary of source", async () => {
  const request = fc.record(
    {
      include: fc.subarray(["docs", "lib", "src/d.js", "test"], { minLength: 1 }),
      contextWindow: fc.constantFrom(3200, 5000, 20_000),
      receipts: fc.boolean(),
    },
    { requiredKeys: [] },
  );
  const { segments, first, plan } = await finishedRead();
  for (const requests of fc.sample(fc.array(request, { minLength: 1, maxLength: 4 }), 6)) {
    for (const input of requests) await plan({ ...input, refresh: true });
    await plan({ ...WINDOW, include: [""], receipts: false, refresh: true });
    expect(await segments(), JSON.stringify(requests)).toEqual(first);
  }
});
