// Files that are damaged, edited, moved or deleted behind Auwai's back.
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { removeDatabase } from "../../src/base/sqlite.ts";
import { damage, query, rewrite } from "../support/databases.ts";
import { functions } from "../support/reading.ts";
import { isRunning, Sandbox } from "../support/sandbox.ts";
import { AWAIT_GO, TaskSandbox } from "../support/tasks.ts";

const STORED = "ws/.auwai/workspace";

async function doctor(box: Sandbox, fix = false) {
  const { checks, fixed } = await box.call("doctor", { fix });
  const faults = checks.filter(({ status, area }) => status !== "ok" && area !== "agents");
  return { faults, fixed: fixed.map(({ message }) => message) };
}

describe("an index", () => {
  const INDEX = "api/.auwai/index.sqlite";

  test("is rebuilt by the command that meets the damage, whichever table it is in", async () => {
    const box = new Sandbox();
    await box.workspace({ api: { "a.js": functions(100) } });
    await box.call("workspace.read", { refs: ["api:a.js"] });
    const tables = query(box.path(INDEX), "SELECT DISTINCT name FROM dbstat WHERE name <> 'sqlite_schema'");
    expect(tables.length).toBeGreaterThan(10);
    for (const { name } of tables) {
      damage(box.path(INDEX), String(name));
      expect((await box.call("workspace.search", { query: "step70" })).hits[0].path, String(name)).toBe("a.js");
      expect((await box.call("workspace.map", {})).text).toContain("step1");
      const { coverage } = await box.call("workspace.fullread.status", {});
      expect(coverage.covered).toBe(coverage.chunks);
      await doctor(box, true);
      expect(query(box.path(INDEX), "PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }]);
    }
  });

  test("that is damaged under a batch on standard input loses none of the batch", async () => {
    const box = new Sandbox();
    await box.workspace({ api: { "a.js": functions(100) } });
    await box.call("workspace.survey", {});
    damage(box.path(INDEX), "chunks_by_file");
    const input = '{"title": "Kept", "refs": ["api:a.js:3"]}';
    expect(await box.json(["workspace", "record", "--batch", "-"], { input })).toMatchObject({ added: 1 });
  });

  test("is rebuilt when it is cut short, is another database, or has rubbish beside it", async () => {
    const box = new Sandbox();
    await box.workspace({ api: { "a.js": functions(100) } });
    const search = async () => (await box.json(["workspace", "search", "step70"])).hits[0].path;
    await search();
    rewrite(box.path(INDEX), (bytes) => bytes.subarray(0, bytes.length / 2));
    expect(await search()).toBe("a.js");
    rewrite(box.path(INDEX), () => readFileSync(box.path(STORED, "state.sqlite")));
    expect(await search()).toBe("a.js");
    for (const name of ["index.sqlite", "index.sqlite-wal", "index.lock", "listing.json"])
      box.write(`api/.auwai/${name}`, "rubbish".repeat(1000));
    expect(await search()).toBe("a.js");
  });
});

describe("a durable database", () => {
  const STATE = `${STORED}/state.sqlite`;

  async function chainOfTasks() {
    const box = await TaskSandbox.create();
    await box.call("finding.post", { title: "Kept" });
    for (let number = 1; number <= 40; number++)
      await box.task(`Task ${number}`, { desc: "x".repeat(900), dependsOn: number > 1 ? [`demo-${number - 1}`] : [] });
    return box;
  }

  test("with a damaged index loses no row", async () => {
    const box = await chainOfTasks();
    const before = await box.call("task.list", {});
    damage(box.path(STATE), "sqlite_autoindex_dependencies_1");
    expect((await box.refusal("task.list", {})).hint).toContain("auwai doctor --fix");
    expect(await doctor(box, true)).toEqual({ faults: [], fixed: [expect.stringContaining("every table was read")] });
    expect(await box.call("task.list", {})).toEqual(before);
  });

  test.each([
    ["a damaged page", (path) => damage(path, "tasks", (pages) => [pages[4]])],
    ["its end cut off", (path) => rewrite(path, (bytes) => bytes.subarray(0, -4096))],
  ])("with %s gives up the other rows, says so, and is kept", async (_, harm) => {
    const box = await chainOfTasks();
    harm(box.path(STATE));
    const damaged = readFileSync(box.path(STATE));
    expect((await box.refusal("task.list", {})).message).toContain("state.sqlite is damaged");

    const { faults, fixed } = await doctor(box, true);
    expect(faults).toEqual([]);
    expect(fixed[0]).toMatch(/some are missing from: tasks, dependencies/);
    expect(readFileSync(fixed[0].split(" ").at(-1)).equals(damaged)).toBe(true);
    const { tasks } = await box.call("task.list", {});
    expect(tasks.length).toBeGreaterThanOrEqual(36);
    expect((await box.call("finding.list", {})).findings).toMatchObject([{ title: "Kept" }]);
    expect(await box.task("Next")).toBe("demo-41");
    expect(query(box.path(STATE), "PRAGMA journal_mode")).toEqual([{ journal_mode: "wal" }]);
    expect(readdirSync(box.path(STORED)).filter((name) => name.includes("salvaged"))).toEqual([]);
  });

  test.each([
    ["two in the middle", (pages) => [pages[2], pages[7]]],
    ["the first, the last and two neighbours", (pages) => [pages[0], pages[4], pages[5], pages.at(-1)]],
  ])("with damaged pages, %s, loses only the rows on them", async (_, choose) => {
    const box = await chainOfTasks();
    const pages = query(box.path(STATE), "SELECT ncell FROM dbstat WHERE name = 'tasks' AND pagetype = 'leaf'");
    const pageOfTask = pages.flatMap((page) => Array(page.ncell).fill(page));
    const intact = pageOfTask.flatMap((page, at) => (choose(pages).includes(page) ? [] : `Task ${at + 1}`));
    damage(box.path(STATE), "tasks", choose);
    expect(await doctor(box, true)).toEqual({ faults: [], fixed: [expect.stringContaining("missing from: tasks")] });
    expect((await box.call("task.list", {})).tasks.map(({ title }) => title)).toEqual(intact);
  });

  test("is not replaced under an agent, or when none of it can be read", async () => {
    const box = await TaskSandbox.create();
    const { session } = await box.call("task.start", { id: await box.task(`touch ~/up; ${AWAIT_GO}`) });
    await box.appears("up");
    damage(box.path(STATE), "notes");
    expect((await doctor(box, true)).faults[0].message).toContain("session-demo-1.1 is still at work");
    box.write("go", "");
    await expect.poll(() => isRunning(session.supervisorPid)).toBe(false);

    removeDatabase(box.path(STATE));
    box.write(STATE, "rubbish".repeat(1000));
    expect(await doctor(box, true)).toMatchObject({ fixed: [], faults: [{ fix: expect.stringContaining("export") }] });
    expect(box.read(STATE)).toBe("rubbish".repeat(1000));
  });

  test("for the ledger or the home is salvaged too, and the list of workspaces comes back", async () => {
    const box = new Sandbox();
    await box.call("persona.create", { name: "mine", command: "true" });
    await box.call("workspace.create", { name: "kept", repo: [box.repo("api")] });
    await box.call("workspace.read", { refs: ["api:README.md"] });
    damage(box.path("home/workspaces/kept/.auwai/workspace/coverage.sqlite"), "deliveries_by_receipt");
    damage(box.path("home/home.sqlite"), "workspaces");

    const { faults, fixed } = await doctor(box, true);
    expect(faults).toEqual([]);
    expect(fixed).toEqual([
      expect.stringContaining("home.sqlite"),
      "listed kept again",
      expect.stringContaining("coverage"),
    ]);
    expect((await box.call("workspace.fullread.status", {})).coverage.covered).toBe(1);
    expect((await box.call("persona.list", {})).personas.map(({ name }) => name)).toContain("mine");
  });
});

describe("a manifest", () => {
  const MANIFEST = `${STORED}/manifest.json`;

  test("with a mistake names it, and no other workspace is taken in its place", async () => {
    const box = await TaskSandbox.create();
    await box.task("Kept");
    await box.call("workspace.create", { name: "other" });
    const good = box.read(MANIFEST);
    const mistakes = [
      ['"slug": "demo",', '"slug": "demo"', "at line 5 (comma expected)"],
      ['"worktrees": true', '"worktrees": true,', "at line 11 (a comma after the last entry)"],
      ['"slug"', '// mine\n"slug"', "at line 4 (invalid comment token)"],
      ['"taskPrefix": "demo"', '"taskPrefix": "Demo"', "lower-case"],
      ['"slug": "demo"', '"slug": "a..b"', '"slug"'],
      ['"base"', '"Base"', 'unknown field "Base"'],
      ['"worktrees": true', '"workingDirectory": "../.."', "must stay inside"],
    ];
    for (const [right, wrong, cause] of mistakes) {
      box.write(MANIFEST, good.replace(right, wrong));
      const { message } = await box.refusal("task.create", { title: "Astray" });
      expect(message).toContain(box.path(MANIFEST));
      expect(message).toContain(cause);
    }
    box.write(MANIFEST, `\uFEFF${good.replaceAll("\n", "\r\n")}`);
    expect((await box.call("task.list", { workspace: "demo" })).tasks).toMatchObject([{ title: "Kept" }]);
    expect((await box.call("task.list", { workspace: "other" })).tasks).toEqual([]);
  });

  test("that was deleted is written again, and tasks keep their ids", async () => {
    const box = await TaskSandbox.create();
    const id = await box.task("Kept");
    rmSync(box.path(MANIFEST));
    expect((await box.refusal("task.show", { id })).hint).toContain(`workspace init ${box.path("ws")}`);
    expect((await doctor(box, true)).fixed).toEqual([]);
    await box.call("workspace.init", { path: "ws", repo: ["api"] });
    expect((await box.show(id)).title).toBe("Kept");
  });

  test("with a new task prefix answers to it at once", async () => {
    const box = await TaskSandbox.create();
    await box.task("Kept");
    box.write(MANIFEST, box.read(MANIFEST).replace('"taskPrefix": "demo"', '"taskPrefix": "job"'));
    expect((await box.show("job-1")).title).toBe("Kept");
  });

  test("that drops a repository with work in it is reported", async () => {
    const box = await TaskSandbox.create();
    await box.done("echo one > one.txt");
    box.write(MANIFEST, box.read(MANIFEST).replace('"name": "api"', '"name": "renamed"'));
    expect((await doctor(box)).faults).toMatchObject([{ message: expect.stringContaining("demo-1 has work in api") }]);
  });
});

describe("with work that is not committed,", () => {
  async function withWork(box: TaskSandbox) {
    const id = await box.task("echo one >> one.txt");
    const { worktrees } = await box.run(id);
    box.write(join(worktrees[0].path, "by-hand.txt"), "Uncommitted");
    return { id, path: worktrees[0].path };
  }

  async function expectToLand(box: TaskSandbox, id: string, repo = "api") {
    await box.finish(id);
    await box.call("task.merge", { id });
    expect(box.files("main", repo)).toEqual(["README.md", "by-hand.txt", "one.txt"]);
    expect(box.read(repo, "one.txt")).toBe("one\none\n");
    expect((await doctor(box)).faults).toEqual([]);
  }

  test.each([undefined, "ws/target"])("a workspace moves, with its target at %s", async (target) => {
    const box = await TaskSandbox.create(undefined, { target });
    const { id } = await withWork(box);
    renameSync(box.path("ws"), box.path("moved"));
    for (const refusal of [await box.refusal("task.show", { id }), await box.refusal("task.list", {})])
      expect(refusal.hint).toContain("--workspace NEW_PATH");
    await box.call("workspace.status", { workspace: "moved" });
    await expectToLand(box, id);
    expect(existsSync(box.path("ws"))).toBe(false);
  });

  test.each([undefined, "target"])("a workspace moves and leaves a link, with its target at %s", async (target) => {
    const box = await TaskSandbox.create(undefined, { target });
    const { id } = await withWork(box);
    renameSync(box.path("ws"), box.path("moved"));
    symlinkSync("moved", box.path("ws"));
    for (const workspace of ["moved", "./ws", "demo"]) await box.run(id, { workspace });
    await box.call("task.complete", { id, workspace: "moved" });
    await box.call("task.merge", { id });
    expect(box.files("main")).toEqual(["README.md", "by-hand.txt", "one.txt"]);
  });

  test("a workspace moves, and another checkout at a path that its repository lists is left alone", async () => {
    const box = await TaskSandbox.create(undefined, { target: "ws/target" });
    const { id } = await withWork(box);
    box.git("api", "worktree", "add", "--quiet", "../hotfix");
    rmSync(box.path("hotfix"), { recursive: true });
    box.git(box.repo("web"), "worktree", "add", "--quiet", "../hotfix");
    const link = box.read("hotfix/.git");
    renameSync(box.path("ws"), box.path("moved"));
    await box.call("workspace.status", { workspace: "moved" });
    expect(box.read("hotfix/.git")).toBe(link);
    await expectToLand(box, id);
  });

  test.each([
    ["that git cannot read", (box) => box.write("api/.git/worktrees/api/index", "rubbish")],
    [
      "whose history was rewritten and pruned",
      (box, path) => {
        for (const folder of ["api", path])
          box.git(folder, "reset", "--soft", box.git(folder, "commit-tree", "-m", "Anew", "HEAD^{tree}"));
        box.git("api", "reflog", "expire", "--expire=now", "--all");
        box.git("api", "gc", "--quiet", "--prune=now");
      },
    ],
  ])("a workspace moves with a worktree %s, and still opens", async (_, harm) => {
    const box = await TaskSandbox.create(undefined, { target: "ws/target" });
    const { id, path } = await withWork(box);
    harm(box, path);
    renameSync(box.path("ws"), box.path("moved"));
    const { stdout, stderr } = await box.cli(["task", "list", "--workspace", "./moved"]);
    expect(stderr).toContain("cannot tell whether");
    expect(stdout).toContain(id);
  });

  describe("a worktree turns up without commits of its branch,", () => {
    /** Runs the command that the warning offers after `words`. */
    async function refuseThen(box: TaskSandbox, id: string, words: string) {
      const { stderr } = await box.cli(["task", "list", "--workspace", "./moved"]);
      expect(stderr).toContain("looks like an old copy");
      expect((await box.refusal("task.complete", { id })).message).toContain("lacks commits");
      const command = stderr.split(`${words}: `)[1].split(/\. |\n/)[0];
      for (const step of command.split(" && ")) box.git(".", ...step.split(" ").slice(1));
      await box.call("task.complete", { id });
      await box.call("task.merge", { id });
    }

    test("as an old copy, and catches up", async () => {
      const box = await TaskSandbox.create(undefined, { target: "ws/target" });
      const { id, path } = await withWork(box);
      cpSync(box.path("ws"), box.path("moved"), { recursive: true });
      box.write(join(path, "later.txt"), "Later");
      await box.run(id);
      rmSync(box.path("ws"), { recursive: true });
      await refuseThen(box, id, "To catch up");
      expect(box.files("main")).toEqual(["README.md", "by-hand.txt", "later.txt", "one.txt"]);
      expect(box.read("api/one.txt")).toBe("one\none\n");
    });

    test("because the user undid them, and keeps that", async () => {
      const box = await TaskSandbox.create(undefined, { target: "ws/target" });
      const { id, path } = await withWork(box);
      rmSync(join(path, "one.txt"));
      renameSync(box.path("ws"), box.path("moved"));
      await refuseThen(box, id, "If the edits are meant");
      expect(box.files("main")).toEqual(["README.md", "by-hand.txt"]);
    });
  });

  test("a workspace moves with the repository inside it", async () => {
    const box = await TaskSandbox.create({});
    await box.call("workspace.add", { repos: [box.repo("ws/api")] });
    const { id } = await withWork(box);
    renameSync(box.path("ws"), box.path("moved"));
    await box.call("workspace.status", { workspace: "moved" });
    await expectToLand(box, id, "moved/api");
  });

  test("a repository moves, and is added under its name", async () => {
    const box = await TaskSandbox.create();
    const { id } = await withWork(box);
    await box.call("workspace.read", { refs: ["api:README.md"] });
    renameSync(box.path("api"), box.path("service"));
    expect((await box.refusal("workspace.search", { query: "api" })).hint).toContain("NEW_PATH --name api");
    expect((await box.refusal("task.start", { id })).hint).toContain("NEW_PATH --name api");
    await box.call("workspace.add", { repos: ["service"], name: "api" });
    expect((await box.call("workspace.fullread.status", {})).coverage.covered).toBe(1);
    await expectToLand(box, id, "service");
  });

  test("a repository moves, and the manifest is edited", async () => {
    const box = await TaskSandbox.create();
    const { id, path } = await withWork(box);
    renameSync(box.path("api"), box.path("service"));
    box.write(`${STORED}/manifest.json`, box.read(STORED, "manifest.json").replace(box.path("api"), "../service"));
    expect(await doctor(box, true)).toEqual({ faults: [], fixed: [`linked the worktree of ${id} to api again`] });
    expect(box.git(path, "status", "--short")).toBe("?? by-hand.txt");
  });

  test("a repository is deleted and made again, and the task's files stay", async () => {
    const box = await TaskSandbox.create();
    const { id, path } = await withWork(box);
    rmSync(box.path("api"), { recursive: true });
    box.repo("api");
    expect((await doctor(box, true)).faults).toMatchObject([
      { fix: expect.stringContaining(path) },
      { message: expect.stringContaining("lacks the branches") },
    ]);
    expect((await box.refusal("task.start", { id })).hint).toContain("move aside");
    renameSync(path, box.path("rescued"));
    expect(readdirSync(box.path("rescued"))).toEqual(expect.arrayContaining(["by-hand.txt", "one.txt"]));
    expect((await box.refusal("task.start", { id })).hint).toContain("--anew");
    expect(await box.run(id, { anew: true })).toMatchObject({ reason: "review" });
  });

  test("a repository is made again and gives the worktree's git folder to another task, which keeps it", async () => {
    const box = await TaskSandbox.create();
    const { id, path } = await withWork(box);
    rmSync(box.path("api"), { recursive: true });
    box.repo("api");
    const other = await withWork(box);
    expect(box.read(path, ".git")).toBe(box.read(other.path, ".git"));

    expect((await doctor(box, true)).faults[0].fix).toContain(path);
    await box.refusal("task.complete", { id });
    await box.finish(other.id);
    await box.call("task.merge", { id: other.id });
    expect(box.read("api/one.txt")).toBe("one\none\n");
    expect(box.read(path, "one.txt")).toBe("one\n");
  });

  test("a target folder moves, and the workspace is told", async () => {
    const box = await TaskSandbox.create(undefined, { target: "target" });
    const { id } = await withWork(box);
    renameSync(box.path("target"), box.path("moved"));
    expect((await doctor(box)).faults).toMatchObject([{ fix: expect.stringContaining("--target NEW_PATH") }]);
    await box.call("workspace.update", { target: "moved" });
    await expectToLand(box, id);
  });

  test("a workspace moves with a submodule in a worktree", async () => {
    const box = await TaskSandbox.create(undefined, { target: "ws/target" });
    box.git(".", "config", "--global", "protocol.file.allow", "always");
    box.git("api", "submodule", "--quiet", "add", box.repo("lib"));
    box.commit("api");
    const { id } = await withWork(box);
    renameSync(box.path("ws"), box.path("moved"));
    await box.call("workspace.status", { workspace: "moved" });
    const { worktrees } = await box.run(id);
    expect(box.git(join(worktrees[0].path, "lib"), "status", "--short", "--branch")).toMatch(/^## [^\n]+$/);
    await box.call("task.complete", { id });
    await box.call("task.merge", { id });
    expect(box.files("main")).toEqual([".gitmodules", "README.md", "by-hand.txt", "lib", "one.txt"]);
  });

  describe.each([undefined, "target"])("a workspace is copied, with its target at %s,", (target) => {
    const copy = (box: TaskSandbox) => cpSync(box.path("ws"), box.path("copy"), { recursive: true });

    test("and the copy leaves the original's worktrees alone", async () => {
      const box = await TaskSandbox.create(undefined, { target });
      const { id, path } = await withWork(box);
      copy(box);
      const inCopy = { id, workspace: "copy" };
      expect((await box.call("task.show", inCopy)).reason).toBe("review");
      for (const [name, input] of [["task.start"], ["task.complete"], ["task.delete", { force: true }]])
        expect((await box.refusal(name, { ...inCopy, ...input })).message, name).toContain("is a copy of");
      expect(box.git(path, "status", "--short")).toBe("?? by-hand.txt");
      await expectToLand(box, id);
    });

    test("and the copy leaves the original's agent at work", async () => {
      const box = await TaskSandbox.create(undefined, { target });
      const id = await box.task(`echo $$ > ~/up; ${AWAIT_GO}`);
      await box.call("task.start", { id });
      await box.appears("up");
      copy(box);
      await box.call("task.list", { workspace: "copy" });
      await box.refusal("task.stop", { id, workspace: "copy" });
      expect(isRunning(Number(box.read("up")))).toBe(true);
      box.write("go", "");
      await expect.poll(async () => (await box.show(id)).reason).toBe("review");
    });

    test("and the copy takes the place of an original that is gone", async () => {
      const box = await TaskSandbox.create(undefined, { target });
      const { id } = await withWork(box);
      copy(box);
      await box.call("task.list", { workspace: "copy" });
      rmSync(box.path("ws"), { recursive: true });
      await box.call("task.list", { workspace: "copy" });
      await expectToLand(box, id);
    });
  });

  test("a workspace is deleted, and its commits stay in the repository", async () => {
    const box = await TaskSandbox.create();
    const { id, path } = await withWork(box);
    const { branch } = await box.show(id);
    rmSync(box.path("ws"), { recursive: true });
    expect((await box.refusal("task.list", {})).hint).toContain("auwai doctor --fix");
    expect(await doctor(box, true)).toEqual({ faults: [], fixed: [expect.stringContaining("took demo off the list")] });
    box.git("api", "worktree", "remove", "--force", "--force", path);
    box.git("api", "switch", "--quiet", branch);
    expect(box.read("api/one.txt")).toBe("one\n");
  });
});

test("a copy of a workspace whose tasks were all cleaned runs its own", async () => {
  const box = await TaskSandbox.create({});
  await box.call("workspace.add", { repos: [box.repo("ws/api")] });
  await box.call("task.merge", { id: await box.done("echo one > one.txt") });
  await box.call("task.clean", {});
  const originals = realpathSync(box.path("ws/.auwai/target/worktrees"));
  cpSync(box.path("ws"), box.path("copy"), { recursive: true });
  const id = await box.task("echo two > two.txt", { workspace: "copy" });
  const { worktrees } = await box.run(id, { workspace: "copy" });
  expect(worktrees[0].path).not.toContain(originals);
  expect(box.branches("ws/api")).toEqual(["main"]);
});

test("a session that lost its supervisor is ended by doctor --fix", async () => {
  const box = await TaskSandbox.create();
  const { session } = await box.call("task.start", { id: await box.task(`echo $$ > ~/up; ${AWAIT_GO}`) });
  await box.appears("up");
  process.kill(session.supervisorPid, "SIGKILL");
  await expect.poll(() => isRunning(session.supervisorPid)).toBe(false);
  expect((await box.cli(["doctor", "--fix"])).stdout).toMatch(/fixed +workspaces +ended the session demo-1.1/);
  expect(isRunning(Number(box.read("up")))).toBe(false);
});
