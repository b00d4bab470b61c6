import { existsSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Database } from "../../../src/base/sqlite.ts";
import { createAuwai } from "../../../src/fronts/library/index.ts";
import { allChunks, INDEX_TABLES } from "../../../src/reading/index/index-store.ts";
import { TaskSandbox } from "../../support/tasks.ts";

const FILES = { "a.js": "function alpha() {}\n", "b.js": "function beta() {}\n", "c.js": "function gamma() {}\n" };
const ALL = "alpha beta gamma delta omega";

test("inside a task, search, read and map see its edits, and the ledger only what was delivered", async () => {
  const box = await TaskSandbox.create({ api: FILES });
  const id = await box.task('echo "function delta() {}" > a.js; rm b.js');
  const [{ path: worktree }] = (await box.run(id)).worktrees;
  box.write(`${worktree}/new.js`, "function omega() {}\n");
  const byVariable = createAuwai({ cwd: box.root, env: { ...box.env, AUWAI_TASK: id } }).call;
  const byFolder = createAuwai({ cwd: worktree, env: box.env }).call;
  const seen = async (call, flags = {}) =>
    (await call("workspace.search", { query: ALL, ...flags })).hits.map(({ snippet }) => snippet.slice(9, -5)).sort();

  expect(await seen(byVariable)).toEqual(["delta", "gamma", "omega"]);
  expect(await seen(byFolder, { query: "function", regex: true })).toEqual(["delta", "gamma", "omega"]);
  expect(await seen(box.call)).toEqual(["alpha", "beta", "gamma"]);
  expect((await byFolder("workspace.map", {})).definitions.map(({ name }) => name).sort()).toEqual([
    "delta",
    "gamma",
    "omega",
  ]);

  const overlay = box.path("api/.git/worktrees/api/auwai/index.sqlite");
  const db = new Database(overlay, INDEX_TABLES);
  expect(
    allChunks(db)
      .map(({ path }) => path)
      .sort(),
  ).toEqual(["a.js", "new.js"]);
  db.close();

  const { chunks } = await byFolder("workspace.read", { refs: ["api:a.js", "api:c.js:1"] });
  expect(chunks.map(({ text }) => text)).toEqual(["function delta() {}\n", FILES["c.js"]]);
  expect((await byFolder("workspace.read", { refs: chunks.map((chunk) => chunk.id) })).chunks).toEqual(chunks);
  expect((await box.call("workspace.fullread.status", {})).coverage).toMatchObject({ chunks: 3, covered: 1 });
  const [replaced] = (await box.call("workspace.search", { query: "alpha" })).hits;
  for (const ref of [replaced.id, "api:b.js"]) {
    await expect(byFolder("workspace.read", { refs: [ref] })).rejects.toMatchObject({ code: "not_found" });
  }

  // What the user does to their own checkout is not the task's.
  box.write("api/c.js", "function omega() {}\n");
  expect(await seen(byFolder)).toEqual(["delta", "gamma", "omega"]);
  rmSync(box.path("api/c.js"));
  expect(await seen(byFolder)).toEqual(["delta", "gamma", "omega"]);

  expect(box.git(worktree, "status", "--porcelain", "--ignored")).toBe("?? new.js");
  await box.call("task.delete", { id, force: true });
  expect(existsSync(overlay)).toBe(false);
});

test("a task's context names the chunks that match it, in its own repositories", async () => {
  const box = await TaskSandbox.create({ api: FILES, web: FILES });
  const id = await box.task("Speed it up", { desc: "It is beta that is slow.", repo: ["web"] });
  const { context } = await box.call("task.start", { id, dryRun: true });
  const [hit] = (await box.call("workspace.search", { query: "beta", repo: ["web"] })).hits;
  expect(context.match(/^- \w+:\w{14} .*/gm)).toEqual([`- ${hit.id}  web:b.js:1-1`]);
  expect((await box.call("workspace.fullread.status", {})).coverage.covered).toBe(0);
});

test("a finding may cite a task's own edits, from a worktree outside the workspace's folder", async () => {
  const box = await TaskSandbox.create({ api: FILES }, { target: "elsewhere" });
  await box.call("workspace.create", { name: "another" });
  const id = await box.task('echo "function delta() {}" > a.js', { workspace: "demo" });
  const { call } = createAuwai({ cwd: (await box.run(id)).worktrees[0].path, env: box.env });
  const [hit] = (await call("workspace.search", { query: "delta" })).hits;
  expect(await call("finding.post", { title: "Slow", ref: [hit.id] })).toMatchObject({ stale: false, unread: false });
  await box.call("task.complete", { id });
  await box.call("task.merge", { id });
  expect((await box.call("finding.list", { workspace: "demo" })).findings).toMatchObject([{ stale: false }]);
});
