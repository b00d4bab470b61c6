import { expect, test } from "vitest";
import { Sandbox } from "../../support/sandbox.ts";
import { TaskSandbox } from "../../support/tasks.ts";

const FILES = { "src/a.js": "function alpha() {}\n", "README.md": "# Read me\n" };

function record(box: Sandbox, cwd: string, ...entries: object[]) {
  return box.json(["record", "--batch", "-"], { cwd, input: JSON.stringify(entries) });
}

/** The titles of the findings that each command has in that folder. They must agree. */
async function answer(box: Sandbox, cwd: string) {
  const [listed, brief, found, status] = await Promise.all(
    [["finding", "list"], ["brief"], ["search", ".", "--regex", "--only", "notes"], ["status"]].map((args) =>
      box.json(args, { cwd }),
    ),
  );
  const titles = (notes) => notes.map(({ id, title }) => `${id} ${title}`).sort();
  const expected = titles(listed.findings);
  expect([titles(brief.findings), titles(found.notes), status.findings]).toEqual([expected, expected, expected.length]);
  return expected;
}

test("in a workspace's repository, every command has the workspace's notes, and says whose ledger it shows", async () => {
  const box = new Sandbox();
  await box.workspace({ web: FILES });
  await box.call("workspace.add", { repos: [box.repo("api", FILES)], name: "backend" });
  await box.call("finding.post", { title: "Posted", ref: ["web:README.md"] });
  await box.json(["read", "src/a.js"], { cwd: "api" });
  await record(box, "api/src", { title: "Recorded", refs: ["src/a.js:1"] });

  expect(await answer(box, "api/src")).toEqual(["F1 Posted", "F2 Recorded"]);
  expect((await box.call("finding.list", {})).findings[1]).toMatchObject({
    stale: false,
    unread: false,
    refs: [{ repo: "backend", path: "src/a.js" }],
  });
  const narrowed = await box.json(["search", ".", "--regex", "--path", "**", "--only", "notes"], { cwd: "api" });
  expect(narrowed.notes).toMatchObject([{ id: "F2" }]);

  const alone = await box.json(["brief"], { cwd: "api" });
  expect(alone).toMatchObject({
    coverage: { covered: 1 },
    ledger: { kind: "repository", name: "api" },
    notesOf: { kind: "workspace", name: "demo" },
  });
  expect(alone.text).toContain("Ledger: the repository api alone; for that of the workspace demo:");
  expect((await box.call("workspace.brief", {})).text).toMatch(/0 of 4 chunks covered.*\nLedger: the workspace demo\n/);
  expect((await box.cli(["status"], { cwd: "api" })).stdout).toMatch(/Ledger +the repository api alone/);
  for (const verb of ["status", "verify"])
    expect((await box.cli(["fullread", verb], { cwd: "api" })).stdout).toMatch(/Ledger +the repository api alone/);
  expect((await box.cli(["workspace", "status"])).stdout).toMatch(/Ledger +the workspace demo\n/);
});

test("the same words recorded in two repositories are two notes, and each is recorded once", async () => {
  const box = new Sandbox();
  await box.workspace({ api: FILES, web: FILES });
  const ids = [];
  for (const cwd of ["api", "web", "web", "api"])
    ids.push(...(await record(box, cwd, { title: "Too short", refs: ["README.md"] })).ids);
  expect(ids).toEqual(["F1", "F2", "F2", "F1"]);
});

test("what a repository recorded by itself is listed there, and comes along into a workspace once", async () => {
  const box = new Sandbox();
  box.repo("api", FILES);
  const batch = [{ title: "Old" }, { title: "New", supersedes: "F1", refs: ["src/a.js"] }, { title: "Gone" }];
  await record(box, "api", ...batch);
  await box.json(["finding", "resolve", "F3", "--notes", "Fixed"], { cwd: "api" });
  expect(await answer(box, "api")).toEqual(["F2 New"]);

  await box.call("workspace.create", { name: "demo" });
  await box.call("finding.post", { title: "First" });
  await box.call("workspace.add", { repos: ["api"], name: "backend" });
  expect((await box.cli(["finding", "list"], { cwd: "api" })).stderr).toContain("F1 as F2, F2 as F3, F3 as F4");
  expect(await answer(box, "api")).toEqual(["F1 First", "F3 New"]);
  expect(await record(box, "api", ...batch)).toMatchObject({ added: 0, ids: ["F2", "F3", "F4"] });
  expect((await box.call("finding.list", { all: true })).findings.slice(1)).toMatchObject([
    { supersededBy: "F3" },
    { stale: false, refs: [{ repo: "backend", path: "src/a.js" }] },
    { status: "resolved", resolution: "Fixed" },
  ]);

  await box.call("workspace.remove", { repos: ["backend"] });
  expect((await box.json(["brief"], { cwd: "api" })).findings).toMatchObject([{ id: "F2", title: "New" }]);
});

test("a repository's own notes that cannot be read do not hide the workspace's", async () => {
  const box = new Sandbox();
  await box.workspace({ api: FILES });
  await box.call("finding.post", { title: "Posted" });
  await box.json(["brief"], { cwd: "api" });
  box.write("api/.auwai/state.sqlite", "Not a database. ".repeat(100));
  expect(await box.cli(["finding", "list"], { cwd: "api" })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("F1 Posted"),
    stderr: expect.stringContaining("what api recorded by itself is left out"),
  });
});

test("a synthesis of a repository alone reviews the notes that it has just recorded", async () => {
  const box = new Sandbox();
  await box.workspace({ api: FILES });
  const alone = (...args: string[]) => box.json(["fullread", ...args], { cwd: "api" });
  await alone("plan");
  await alone("read", "--segment", "read-1");
  await record(box, "api", { title: "Alpha is empty", refs: ["src/a.js"] });
  await alone("done", "--segment", "read-1", "--summary", "Little");
  expect((await alone("read", "--segment", "synthesis-1")).review).toContain("F1 Alpha is empty");
});

test("a task's worktree has the workspace's notes too", async () => {
  const box = await TaskSandbox.create({ api: FILES });
  const script = `echo new > b.js; echo '{"title": "Added", "refs": ["b.js"]}' | auwai record --batch -`;
  const { id, worktrees } = await box.run(await box.task(script));
  expect(await answer(box, worktrees[0].path)).toEqual(["F1 Added"]);
  expect((await box.call("finding.list", {})).findings).toMatchObject([
    { author: id, stale: false, unread: false, refs: [{ repo: "api", path: "b.js", task: id }] },
  ]);
});

test("in a subfolder that a workspace holds, refs are turned into the workspace's", async () => {
  const box = new Sandbox();
  box.repo("mono", { "pkg/a.js": "a\n", "other.js": "b\n" });
  await box.call("workspace.create", { name: "demo", repo: ["mono/pkg"] });
  await record(box, "mono/pkg", { title: "Inside", refs: ["pkg/a.js"] });
  expect((await box.call("finding.list", {})).findings).toMatchObject([
    { stale: false, refs: [{ repo: "pkg", path: "a.js" }] },
  ]);
  const input = '{"title": "Outside", "refs": ["other.js"]}';
  expect((await box.cli(["record", "--batch", "-"], { cwd: "mono/pkg", input })).stderr).toContain(
    "other.js is not part of the workspace demo",
  );
});

test("a repository in two workspaces is asked which, and one in none gets no other's notes", async () => {
  const box = new Sandbox();
  await box.workspace({ api: FILES });
  await box.call("finding.post", { title: "Posted" });
  box.repo("stranger");
  expect(await box.json(["brief"], { cwd: "stranger" })).toMatchObject({
    findings: [],
    notesOf: { kind: "repository" },
  });

  await box.call("workspace.create", { name: "second", repo: ["api"] });
  expect((await box.cli(["brief"], { cwd: "api" })).stderr).toContain("is in demo and second; set AUWAI_WORKSPACE");
  expect((await box.json(["brief"], { cwd: "api", env: { AUWAI_WORKSPACE: "demo" } })).findings).toHaveLength(1);
});

test("a repository alone works where Auwai's own folder cannot be made", async () => {
  const box = new Sandbox();
  box.repo("api");
  box.env.AUWAI_HOME = `${box.write("file", "")}/home`;
  await record(box, "api", { title: "Mine" });
  expect((await box.json(["brief"], { cwd: "api" })).findings).toMatchObject([{ title: "Mine" }]);
});
