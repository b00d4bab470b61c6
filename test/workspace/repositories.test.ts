import { spawn } from "node:child_process";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { finished, PROJECT } from "../support/sandbox.ts";
import { TaskSandbox } from "../support/tasks.ts";

describe("adding a repository again", () => {
  test("changes its base, as after main was renamed", async () => {
    const box = await TaskSandbox.create();
    const id = await box.done("echo a > a");
    box.git("api", "branch", "--move", "main", "trunk");
    expect((await box.refusal("task.merge", { id })).hint).toContain("--base BRANCH");
    for (const base of ["main", "trunk~0"]) await box.refusal("workspace.add", { repos: ["api"], base });
    expect((await box.call("workspace.add", { repos: ["api"], base: "trunk" })).repos).toMatchObject([
      { base: "trunk" },
    ]);
    expect((await box.call("task.merge", { id })).repos).toMatchObject([{ branch: "trunk" }]);

    box.git("api", "switch", "--quiet", "--create", "other");
    expect((await box.call("workspace.add", { repos: ["api"] })).repos).toMatchObject([{ base: "trunk" }]);
    expect((await box.refusal("workspace.add", { repos: ["api"], name: "backend" })).message).toContain("as api");
  });

  test("switches a clone to its new base", async () => {
    const box = await TaskSandbox.create({});
    const repos = [pathToFileURL(box.repo("api")).href];
    await box.refusal("workspace.add", { repos, base: "trunk" });
    expect((await box.call("workspace.list", {})).workspaces[0].repos).toEqual([]);
    await box.call("workspace.add", { repos });
    box.git("api", "switch", "--quiet", "--create", "trunk");
    box.commit("api", { "trunk.txt": "zeppelin\n" });
    await box.call("workspace.add", { repos, base: "trunk" });
    expect((await box.call("workspace.search", { query: "zeppelin" })).hits).toMatchObject([{ path: "trunk.txt" }]);
    expect(await box.run(await box.task("test -f trunk.txt"))).toMatchObject({ reason: "review" });
  });
});

test("a repository that git does not trust is named, with a remedy that works", async () => {
  const box = await TaskSandbox.create();
  const id = await box.task("true");
  const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" };
  const remedy = `git config --global --add safe.directory ${box.path("api")}`;
  for (const args of [["up"], ["search", "api"], ["workspace", "add", "."], ["task", "start", id]])
    expect(await box.cli(args, { cwd: "api", env })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(remedy),
    });
  box.git(".", ...remedy.split(" ").slice(1));
  expect((await box.json(["workspace", "search", "api"], { env })).hits).toHaveLength(1);
});

test("50 repositories can be worked on with 256 file descriptors, by one process again and again", async () => {
  const names = Array.from({ length: 50 }, (_, at) => `r${at}`);
  const box = await TaskSandbox.create(
    Object.fromEntries(names.map((name) => [name, { "a.txt": `common ${name}\n` }])),
  );
  const id = await box.task(
    "for r in r*; do echo more > $r/c.txt; done; echo needle > r49/b.txt; auwai workspace search needle",
  );
  const program = `
    import { createAuwai } from "${pathToFileURL(`${PROJECT}/dist/index.js`)}";
    const { call } = createAuwai();
    const counts = [];
    for (let n = 0; n < 6; n++) counts.push((await call("workspace.search", { query: "common", limit: 100 })).hits.length);
    const { lastAttempt } = await call("task.start", { id: "${id}", wait: true });
    await call("task.complete", { id: "${id}" });
    await call("task.merge", { id: "${id}" });
    console.log(JSON.stringify({ counts, said: lastAttempt.summary }));`;
  const limited = ["-c", 'ulimit -n 256; exec node --input-type=module -e "$0"', program];
  const { stdout, stderr } = await finished(spawn("sh", limited, { cwd: box.root, env: box.env }));
  expect([stderr, box.read("r0/c.txt")]).toEqual(["", "more\n"]);
  expect(JSON.parse(stdout)).toEqual({ counts: Array(6).fill(50), said: expect.stringMatching(/^r49:\S+ +b.txt/) });
});

test("a target that cannot be a folder is refused before anything is stored", async () => {
  const box = await TaskSandbox.create();
  const before = await box.call("workspace.list", {});
  const target = `${box.write("file", "")}/below`;
  await box.refusal("workspace.update", { desc: "Changed", target });
  await box.refusal("workspace.create", { name: "other", target });
  expect(await box.call("workspace.list", {})).toEqual(before);
});
