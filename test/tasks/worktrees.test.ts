import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { TaskSandbox } from "../support/tasks.ts";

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
    expect(readdirSync(box.path("ws/.auwai/target/worktrees"))).toEqual([".gitignore"]);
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

test("a worktree that was deleted by hand is made again from its branch", async () => {
  const box = await TaskSandbox.create();
  const { id, worktrees } = await box.run(await box.task("echo try >> tries"));
  rmSync(worktrees[0].path, { recursive: true });
  await box.run(id);
  expect(box.read(worktrees[0].path, "tries")).toBe("try\ntry\n");
});

describe("code follows the graph", () => {
  test("a dependent starts with the approved commits of its inputs, indirect ones too", async () => {
    const box = await TaskSandbox.create({ api: undefined, web: undefined });
    const a = await box.task("echo a > a", { repo: ["api"] });
    const b = await box.task("echo b > b", { repo: ["web"], dependsOn: [a] });
    const c = await box.task("cat api/a web/b", { dependsOn: [b] });
    for (const id of [a, b]) await box.finish(id);
    expect((await box.run(c)).lastAttempt.summary).toBe("a\nb");
  });

  test("a child starts from its parent's branch, and the parent is completed with the child's work", async () => {
    const box = await TaskSandbox.create();
    const parent = await box.task("echo plan > plan", { canDecompose: true });
    await box.run(parent);
    await box.finish(await box.task("cp plan done", { parent }));
    const { branch } = await box.call("task.complete", { id: parent });
    expect(box.git("api", "show", `${branch}:done`)).toBe("plan");
    expect(existsSync(box.path("api/done"))).toBe(false);
  });

  test("inputs that conflict refuse the start, with the files named", async () => {
    const box = await TaskSandbox.create();
    const inputs = [await box.task("echo one > README.md"), await box.task("echo two > README.md")];
    for (const id of inputs) await box.finish(id);
    const id = await box.task("true", { dependsOn: inputs });
    expect((await box.refusal("task.start", { id })).message).toContain("README.md");
    expect(await box.show(id)).toMatchObject({ status: "not_started", branch: null, worktrees: [] });
  });
});
