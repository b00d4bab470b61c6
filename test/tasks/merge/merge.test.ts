import { existsSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { TaskSandbox } from "../../support/tasks.ts";

/** A completed task that changes `shared` and adds `new` in two repositories. */
async function ready() {
  const files = { shared: "base\n", mine: "base\n" };
  const box = await TaskSandbox.create({ api: files, web: files });
  const id = await box.done("for repo in api web; do echo task > $repo/shared; echo task > $repo/new; done");
  const tips = () => ["api", "web"].map((repo) => box.git(repo, "rev-parse", "main"));
  return { box, id, tips };
}

describe("task merge", () => {
  test("lands a task with its inputs, also in repositories that only they touch, and never pushes", async () => {
    const box = await TaskSandbox.create({ api: undefined, web: undefined });
    box.git(".", "clone", "--quiet", "--bare", "api", "remote.git");
    box.git("api", "remote", "add", "origin", box.path("remote.git"));
    const published = box.git("remote.git", "for-each-ref");
    const input = await box.done("echo 1 > a", { repo: ["api"] });
    const id = await box.task("echo 2 > b", { repo: ["web"], dependsOn: [input] });
    await box.run(id);
    expect((await box.refusal("task.merge", { id })).message).toBe("cannot merge demo-2: it is paused for review");
    await box.call("task.complete", { id });
    box.commit("web", { later: "" });

    const { stdout } = await box.cli(["task", "merge", id]);
    expect(stdout).toMatch(/^Merged demo-2, with 1 input:\n {2}api {2}main {2}\w{8}\.\.\w{8} .*\n {2}web {2}main /);
    expect(stdout).toContain(`git -C ${box.path("api")} push origin main`);
    expect([box.read("api/a"), box.files("main", "web")]).toEqual(["1\n", ["README.md", "b", "later"]]);
    expect(box.git("remote.git", "for-each-ref")).toBe(published);
    expect((await box.show(input)).mergedAt).not.toBeNull();
    for (const { from, to } of (await box.call("task.merge", { id })).repos) expect(to).toBe(from);
  });

  test("keeps the user's uncommitted work, and moves a base that is not checked out", async () => {
    const { box, id } = await ready();
    box.write("api/mine", "staged\n");
    box.git("api", "add", "mine");
    box.write("api/mine", "unstaged\n");
    box.write("api/untracked", "");
    box.git("web", "switch", "--quiet", "-c", "topic");
    box.write("web/shared", "on topic\n");

    await box.call("task.merge", { id });
    expect(box.git("api", "status", "--porcelain")).toBe("MM mine\n?? untracked");
    expect([box.git("api", "show", ":mine"), box.read("api/mine"), box.read("api/new")]).toEqual([
      "staged",
      "unstaged\n",
      "task\n",
    ]);
    expect([box.git("web", "show", "main:new"), box.read("web/shared")]).toEqual(["task", "on topic\n"]);
    expect([box.git("web", "branch", "--show-current"), box.git("api", "stash", "list")]).toEqual(["topic", ""]);
  });

  test("lands nowhere while the second repository has something in the way", async () => {
    const { box, id, tips } = await ready();
    box.commit("web", { mine: "a commit to rebase\n" });
    const before = tips();
    const refused = async () => {
      const { message } = await box.refusal("task.merge", { id });
      expect(tips()).toEqual(before);
      return message;
    };

    box.write("web/shared", "edited\n");
    box.write("web/new/ignored", "precious");
    box.write("web/.git/info/exclude", "new\n");
    expect(await refused()).toMatch(/overwrite uncommitted work in .*web: shared, new\/$/);
    expect([box.read("web/shared"), box.read("web/new/ignored")]).toEqual(["edited\n", "precious"]);
    rmSync(box.path("web/new"), { recursive: true });
    box.git("web", "restore", "shared");

    box.write("web/.git/index.lock", "");
    expect(await refused()).toContain("index.lock");
    rmSync(box.path("web/.git/index.lock"));

    expect(() => box.git("web", "rebase", "--exec", "false", "HEAD~")).toThrow();
    expect(await refused()).toContain("is in the middle of a rebase");
    box.git("web", "rebase", "--continue");
    expect((await box.call("task.merge", { id })).repos).toHaveLength(2);
  });

  test("lands nowhere when one base conflicts, and the way out that it names works", async () => {
    const { box, id, tips } = await ready();
    box.commit("web", { shared: "user\n" });
    const before = tips();
    const { message, hint } = await box.refusal("task.merge", { id });
    expect([message, tips()]).toEqual([expect.stringMatching(/in web: shared$/), before]);
    expect(hint).toContain(`auwai task reject ${id}, then auwai task start ${id} --resolve`);

    await box.call("task.update", { id, status: "failed", title: "echo both > web/shared" });
    await box.run(id, { resolve: true });
    await box.call("task.complete", { id });
    await box.call("task.merge", { id });
    expect([box.read("api/shared"), box.read("web/shared")]).toEqual(["task\n", "both\n"]);
  });

  test("that is killed between two repositories is finished, the way it began, by running it again", async () => {
    const { box, id, tips } = await ready();
    const before = tips();
    box.killAt("--ff-only", "web");
    expect((await box.cli(["task", "merge", id, "--squash"])).status).toBeNull();
    expect([existsSync(box.path("api/new")), existsSync(box.path("web/new"))]).toEqual([true, false]);
    expect(await box.show(id)).toMatchObject({ merging: true, mergedAt: null });
    expect((await box.call("task.clean", {})).cleaned).toEqual([]);

    const { squash, repos } = await box.call("task.merge", { id });
    expect([squash, repos.map(({ from }) => from), repos.map(({ to }) => to)]).toEqual([true, before, tips()]);
    for (const repo of ["api", "web"]) expect(box.git(repo, "rev-list", "--count", "main")).toBe("2");
    expect([box.read("web/new"), (await box.show(id)).merging]).toEqual(["task\n", false]);
  });
});

describe("--squash", () => {
  test("makes one commit, and later work on the same lines still merges", async () => {
    const box = await TaskSandbox.create();
    const first = await box.done("echo 1 > a; touch temporary");
    const second = await box.done("echo 2 > a", { dependsOn: [first] });
    const third = await box.done("echo 3 > a; rm temporary", { dependsOn: [second] });
    await box.call("task.merge", { id: second, squash: true });
    expect(box.git("api", "rev-list", "--count", "main")).toBe("2");
    expect(box.git("api", "log", "-1", "--format=%B")).toBe(
      "echo 2 > a\n\nWith:\n- demo-1: echo 1 > a; touch temporary\n\nAuwai-Task: demo-2",
    );
    expect((await box.call("task.clean", {})).cleaned.map(({ id }) => id)).toEqual([first, second]);
    box.git("api", "gc", "--quiet", "--prune=now");

    await box.call("task.merge", { id: third, squash: true });
    expect([box.read("api/a"), box.files("main")]).toEqual(["3\n", ["README.md", "a"]]);
    const tip = box.commit("api", { a: "4\n" });
    const late = await box.run(await box.task("cat a", { dependsOn: [third] }));
    expect([late.lastAttempt.summary, box.git("api", "rev-parse", late.branch)]).toEqual(["4", tip]);
  });
});
