import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { COMMIT, TaskSandbox } from "../../support/tasks.ts";

async function withNoopPersona(repos?: Parameters<typeof TaskSandbox.create>[0]) {
  const box = await TaskSandbox.create(repos);
  await box.call("persona.edit", { name: "shell", command: "true" });
  return box;
}

describe("branch names", () => {
  test("follow the hierarchy, and a task that may have children takes _self", async () => {
    const box = await withNoopPersona();
    const parent = await box.task("Implement Auth", { canDecompose: true });
    const child = await box.task("Write JWT validator", { parent });
    expect((await box.run(child)).branch).toBe("demo/implement-auth/write-jwt-validator");
    expect((await box.show(parent)).branch).toBeNull();
    expect((await box.run(parent)).branch).toBe("demo/implement-auth/_self");
  });

  test("allowing children later renames the branch in every repository", async () => {
    const box = await withNoopPersona({ api: undefined, web: undefined });
    const id = await box.task("Grow");
    expect((await box.run(id)).branch).toBe("demo/grow");
    const { worktrees } = await box.call("task.update", { id, canDecompose: true });
    expect(worktrees.map(({ path }) => box.git(path, "branch", "--show-current"))).toEqual([
      "demo/grow/_self",
      "demo/grow/_self",
    ]);
    expect((await box.run(await box.task("Leaf", { parent: id }))).branch).toBe("demo/grow/leaf");
  });

  test("any title gives a valid, bounded, unique name, and stays as it was typed", async () => {
    const box = await withNoopPersona();
    const titles = [
      "🚀🚀",
      "Café déjà vu",
      "認証を直す",
      "-f",
      "x".repeat(300),
      "Same",
      "Same",
      "a..b.lock @{ $(touch hacked)",
    ];
    const ids = [];
    for (const title of titles) ids.push(await box.task(title));
    const tasks = await Promise.all(ids.map((id) => box.run(id)));
    expect(tasks.map(({ title }) => title)).toEqual(titles);
    expect(tasks.slice(0, 5).map(({ branch }) => branch)).toEqual([
      "demo/task-1",
      "demo/cafe-deja-vu",
      "demo/認証を直す",
      "demo/f",
      `demo/${"x".repeat(40)}`,
    ]);
    expect(box.branches().sort()).toEqual(["main", ...tasks.map(({ branch }) => branch)].sort());
  });

  test("a part that clashes in one repository gets the same suffix in all", async () => {
    const box = await withNoopPersona({ api: undefined, web: undefined });
    box.git("web", "branch", "demo");
    box.git("api", "branch", "demo-2/fix/theirs");
    expect((await box.run(await box.task("Fix"))).branch).toBe("demo-2/fix-1");
    for (const repo of ["api", "web"]) expect(box.branches(repo)).toContain("demo-2/fix-1");
  });
});

describe("where the agent runs", () => {
  test("with several repositories, in a folder that holds them side by side", async () => {
    const box = await TaskSandbox.create({ api: undefined, web: undefined });
    const both = await box.run(await box.task("ls; echo 1 > api/a; echo 2 > web/b"));
    expect(both.lastAttempt.summary).toBe("api\nweb");
    expect([box.git("api", "show", `${both.branch}:a`), box.git("web", "show", `${both.branch}:b`)]).toEqual([
      "1",
      "2",
    ]);

    const one = await box.run(await box.task("pwd", { repo: ["web"] }));
    expect(one.worktrees).toEqual([{ repo: "web", path: one.lastAttempt.summary }]);
  });

  test("under the target, from the base branch and not from what is checked out", async () => {
    const box = await TaskSandbox.create(undefined, { target: "out" });
    box.git("api", "switch", "--quiet", "-c", "experiment");
    box.commit("api", { "experiment.txt": "no" });
    const { worktrees, lastAttempt } = await box.run(await box.task("ls"));
    expect(worktrees[0].path).toBe(box.path("out/worktrees/demo-1/api"));
    expect(lastAttempt.summary).toBe("README.md");
  });

  test("a relative working directory is a subfolder of the worktree", async () => {
    const box = await TaskSandbox.create({ api: { "server/main.js": "" } }, { workingDirectory: "server" });
    const { worktrees, lastAttempt } = await box.run(await box.task("pwd"));
    expect(lastAttempt.summary).toBe(`${worktrees[0].path}/server`);
  });

  test("an absolute working directory serves as the repository", async () => {
    const box = await TaskSandbox.create({});
    const { repos } = await box.call("workspace.update", { workingDirectory: box.repo("checkout") });
    expect(repos).toMatchObject([{ name: "checkout", base: "main" }]);
    const { branch } = await box.run(await box.task("echo 1 > a"));
    expect(box.git("checkout", "show", `${branch}:a`)).toBe("1");
  });

  test("without worktrees, in place, one task at a time, and nothing is committed", async () => {
    const box = await TaskSandbox.create(undefined, { worktrees: false });
    const head = box.git("api", "rev-parse", "HEAD");
    const [slow, quick] = [await box.task("sleep 60"), await box.task("echo 1 > a")];
    await box.call("task.start", { id: slow });
    expect((await box.refusal("task.start", { id: quick })).message).toContain("only one task");
    await box.call("task.stop", { id: slow });

    expect(await box.finish(quick)).toMatchObject({ status: "complete", branch: null, worktrees: [] });
    expect([box.git("api", "rev-parse", "HEAD"), box.git("api", "status", "--porcelain")]).toEqual([head, "?? a"]);
    expect(box.branches()).toEqual(["main"]);
  });

  test("a folder that is no repository is refused a worktree, and can be worked on in place", async () => {
    const box = await TaskSandbox.create({});
    await box.call("workspace.add", { repos: [dirname(box.write("plain/a.txt", "a"))] });
    const id = await box.task("echo b > b.txt");
    expect((await box.refusal("task.start", { id })).hint).toContain("--no-worktrees");
    await box.call("workspace.update", { worktrees: false });
    await box.run(id);
    expect(box.read("plain/b.txt")).toBe("b\n");
  });
});

describe("a start that fails", () => {
  test("in its second repository leaves nothing in the first", async () => {
    const box = await TaskSandbox.create();
    box.git(".", "init", "--quiet", "--initial-branch=main", "empty");
    await box.call("workspace.add", { repos: ["empty"] });
    const before = await box.call("task.create", { title: "touch ran" });

    expect((await box.refusal("task.start", { id: before.id })).message).toContain("empty has no commit on main");
    expect(await box.show(before.id)).toEqual(before);
    expect(box.branches()).toEqual(["main"]);
    expect(box.git("api", "worktree", "list").split("\n")).toHaveLength(1);
    expect(existsSync(box.path("ws/.auwai/target/worktrees/demo-1"))).toBe(false);
  });

  test("after it made one worktree takes that away again, and leaves what was in its way", async () => {
    const box = await TaskSandbox.create({ api: undefined, web: undefined });
    const before = await box.call("task.create", { title: "true" });
    const folder = dirname(dirname(box.write("ws/.auwai/target/worktrees/demo-1/web/mine.txt", "mine")));
    expect((await box.refusal("task.start", { id: before.id })).message).toContain("is in the way");
    expect(await box.show(before.id)).toEqual(before);
    expect([box.branches(), readdirSync(folder), box.read(folder, "web/mine.txt")]).toEqual([
      ["main"],
      ["web"],
      "mine",
    ]);
  });

  test("never falls back to the checkout above a damaged worktree", async () => {
    const box = await TaskSandbox.create(undefined, { target: "api/out" });
    const head = box.git("api", "rev-parse", "HEAD");
    box.write("api/mine.txt", "uncommitted");
    const task = await box.run(await box.task("rm .git; echo 1 > a"));
    expect(task).toMatchObject({
      status: "failed",
      lastAttempt: { summary: expect.stringContaining("no longer a git worktree") },
    });
    expect([box.git("api", "rev-parse", "HEAD"), box.git("api", "status", "--porcelain")]).toEqual([
      head,
      "?? mine.txt",
    ]);
    expect(box.read(task.worktrees[0].path, "a")).toBe("1\n");
  });
});

describe("the base", () => {
  test("is the local tip, with a warning when that is behind its remote, and the distance is shown", async () => {
    const box = await TaskSandbox.create({});
    box.repo("origin");
    box.git(".", "clone", "--quiet", "origin", "api");
    await box.call("workspace.add", { repos: ["api"] });
    const local = box.git("api", "rev-parse", "HEAD");
    for (let count = 0; count < 3; count++) box.commit("origin");
    box.git("api", "fetch", "--quiet");

    const { id, bases } = await box.run(await box.task("echo 1 > a"));
    expect(box.warnings).toEqual([expect.stringContaining("main in api is 3 commits behind its remote")]);
    expect(bases).toEqual([{ repo: "api", commit: local, ahead: 1, behind: 0 }]);
    box.git("api", "merge", "--quiet", "origin/main");
    expect((await box.show(id)).bases).toEqual([{ repo: "api", commit: local, ahead: 1, behind: 3 }]);
  });

  test("of a clone that Auwai made is fetched first, and a merge there says how to push", async () => {
    const box = await TaskSandbox.create({});
    await box.call("workspace.add", { repos: [`file://${box.repo("origin")}`] });
    const upstream = box.commit("origin", { fresh: "from upstream" });
    const { id, lastAttempt } = await box.finish(await box.task("cat fresh; echo 1 > a"));
    expect(lastAttempt.summary).toBe("from upstream");
    const [{ path, push }] = (await box.call("task.merge", { id })).repos;
    expect([push, box.read(path, "a")]).toEqual([`git -C ${path} push origin main`, "1\n"]);
    expect(box.git("origin", "rev-parse", "main")).toBe(upstream);
  });
});

describe("a worktree that was deleted by hand", () => {
  test("is made again from its branch at the next start", async () => {
    const box = await TaskSandbox.create();
    const { id, worktrees } = await box.run(await box.task("echo try >> tries"));
    rmSync(worktrees[0].path, { recursive: true });
    await box.run(id);
    expect(box.read(worktrees[0].path, "tries")).toBe("try\ntry\n");
  });

  test("can still be reviewed, checked and completed", async () => {
    const box = await TaskSandbox.create(undefined, { setup: "touch installed" });
    const { id, worktrees } = await box.run(await box.task("echo 1 > a"));
    rmSync(dirname(worktrees[0].path), { recursive: true });
    expect(await box.changed(id)).toEqual(["api:a"]);
    await box.call("task.comment", { id, place: "api:a:1", text: "Fine" });
    await box.call("task.update", { id, check: "test -e installed -a -e a" });
    expect(await box.call("task.complete", { id })).toMatchObject({ status: "complete", lastCheck: { passed: true } });
  });
});

describe("an agent that leaves git in an odd state", () => {
  test.each(["--detach", "-c elsewhere"])("by switch %s has its commits brought back to the branch", async (how) => {
    const box = await TaskSandbox.create();
    const task = await box.run(await box.task(`git switch -q ${how}; echo 1 > a; ${COMMIT}; echo 2 > b`));
    expect(task.reason).toBe("review");
    expect(box.files(task.branch)).toEqual(["README.md", "a", "b"]);
  });

  test("by committing beside its branch fails, and no commit is lost even to a forced deletion", async () => {
    const box = await TaskSandbox.create();
    const script = `echo 1 > a; ${COMMIT}; git switch -q --detach HEAD~; echo 2 > b; ${COMMIT}`;
    const { id, status, lastAttempt } = await box.run(await box.task(script));
    expect([status, lastAttempt.summary]).toEqual(["failed", expect.stringContaining("is on a detached HEAD")]);
    expect((await box.refusal("task.complete", { id })).hint).toContain("to keep both");
    const [{ branches }] = (await box.call("task.delete", { id, force: true })).rescued;
    expect(branches.map((branch) => box.files(branch).at(-1))).toEqual(["a", "b"]);
  });

  test("by deleting one worktree fails, with the other's work committed", async () => {
    const box = await TaskSandbox.create({ api: undefined, web: undefined });
    const { status, lastAttempt, branch } = await box.run(await box.task("rm -rf api; touch web/a"));
    expect([status, lastAttempt.summary]).toEqual(["failed", expect.stringContaining("worktree of api was deleted")]);
    expect(box.files(branch, "web")).toEqual(["README.md", "a"]);
  });

  test.each([
    ["the user's checkout", "api", "api/.git"],
    ["a worktree of the user's", "mine", "api/.git/worktrees/mine"],
    ["a worktree of another repository", "theirs", "other/.git/worktrees/theirs"],
  ])("by pointing its worktree at %s changes nothing there", async (_, checkout, gitDir) => {
    const box = await TaskSandbox.create();
    box.repo("other");
    box.git("api", "worktree", "add", "--quiet", box.path("mine"));
    box.git("other", "worktree", "add", "--quiet", box.path("theirs"));
    const state = () => [
      box.git(checkout, "rev-parse", "HEAD"),
      box.git(checkout, "status", "--porcelain"),
      existsSync(box.path(gitDir, "gitdir")) && box.read(`${gitDir}/gitdir`),
    ];
    const before = state();
    const { id, status } = await box.run(await box.task(`echo "gitdir: $HOME/${gitDir}" > .git; echo 1 > a`));
    expect(status).toBe("failed");
    expect((await box.refusal("task.start", { id })).message).toContain("no longer a git worktree");
    expect(state()).toEqual(before);
  });
});

describe("repositories that are subfolders of one checkout", () => {
  test("work alone, and are refused together", async () => {
    const box = await TaskSandbox.create({});
    box.repo("mono", {
      "api/main.js": "",
      "api/.worktreeinclude": "/conf/.env",
      "web/main.js": "",
      ".gitignore": ".env",
    });
    box.write("mono/api/conf/.env", "copied");
    await box.call("workspace.add", { repos: ["mono/api"] });
    const { id, lastAttempt } = await box.finish(await box.task("cat conf/.env; echo 1 > a"));
    expect(lastAttempt.summary).toBe("copied");
    await box.call("task.merge", { id });
    expect(box.read("mono/api/a")).toBe("1\n");

    await box.call("workspace.add", { repos: ["mono/web"] });
    const { message, hint } = await box.refusal("task.start", { id: await box.task("true") });
    expect(message).toContain("api and web are parts of one git repository");
    expect(hint).toContain(`put ${box.path("mono")} in the workspace`);
  });
});

test("ten starts at once, from ten processes, all succeed", async () => {
  const box = await TaskSandbox.create({ api: undefined, web: undefined });
  const ids = [];
  while (ids.length < 10) ids.push(await box.task("echo 1 > web/a"));
  const tasks = await Promise.all(ids.map((id) => box.json(["task", "start", id, "--wait"])));
  expect(tasks.map(({ branch }) => box.git("web", "show", `${branch}:a`))).toEqual(Array(10).fill("1"));
  expect(new Set(tasks.map(({ branch }) => branch)).size).toBe(10);
});

test("a start that was killed while making its worktrees is finished by the next", async () => {
  const box = await TaskSandbox.create({ api: undefined, web: undefined });
  const id = await box.task("cat */README.md");
  box.killAt("reset --quiet --hard", "web");
  expect((await box.cli(["task", "start", id])).status).toBeNull();
  expect((await box.run(id)).lastAttempt).toMatchObject({ attempt: 1, summary: "# api\n# web" });
  expect(await box.changed(id)).toEqual([]);
});

test("commits name the user, or Auwai where git knows nobody", async () => {
  const box = await TaskSandbox.create();
  const author = async () =>
    box.git("api", "log", "-1", "--format=%an", (await box.run(await box.task("touch a"))).branch);
  expect(await author()).toBe("User");
  box.write(".gitconfig", "");
  expect(await author()).toBe("Auwai");
});
