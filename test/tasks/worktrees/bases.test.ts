import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { TaskSandbox } from "../../support/tasks.ts";

/** In api, main and feature each have a file that the other lacks. The checkout is on feature. */
async function withFeature(repos = { api: undefined }, settings = {}) {
  const box = await TaskSandbox.create(repos, settings);
  box.git("api", "branch", "feature");
  box.commit("api", { "main.txt": "main" });
  box.git("api", "switch", "--quiet", "feature");
  box.commit("api", { "feature.txt": "feature" });
  return box;
}

test("the base is named, and so is a checkout that is elsewhere", async () => {
  const box = await withFeature();
  const { stdout } = await box.cli(["task", "create", "echo a > a"]);
  expect(stdout).toMatch(/Base +api +main +\(your checkout is on feature\)\n.*task update demo-1 --base feature/);
  expect((await box.run("demo-1")).baseBranches).toEqual([{ repo: "api", branch: "main", checkedOut: "feature" }]);
  expect(box.warnings).toEqual(["demo-1 starts from main in api, but your checkout is on feature"]);
  box.git("api", "switch", "--quiet", "main");
  expect((await box.cli(["task", "show", "demo-1"])).stdout).toMatch(
    /Base +api +main, from \w+; now 1 ahead and 0 behind\n/,
  );
});

describe("a task with a base of its own", () => {
  test("starts from it, and is checked, merged, reverted and cleaned against it", async () => {
    const box = await withFeature({ api: undefined }, { check: "test -f feature.txt" });
    const main = box.git("api", "rev-parse", "main");
    const id = await box.done("echo a > a", { base: "feature" });
    box.commit("api", { "later.txt": "later" });
    expect(await box.changed(id)).toEqual(["api:a"]);
    expect(await box.show(id)).toMatchObject({ base: "feature", bases: [{ ahead: 1, behind: 1 }] });
    expect((await box.call("task.merge", { id })).repos).toMatchObject([{ branch: "feature" }]);
    expect(box.files("feature")).toEqual(["README.md", "a", "feature.txt", "later.txt"]);

    expect((await box.call("task.revert", { id })).repos).toMatchObject([{ branch: "feature" }]);
    expect(box.files("feature")).not.toContain("a");
    await box.call("task.complete", { id });
    await box.call("task.merge", { id, squash: true });
    expect(box.read("api/a")).toBe("a\n");
    expect(await box.call("task.clean", {})).toMatchObject({ cleaned: [{ id, rescued: [] }], kept: [] });
    expect([box.git("api", "rev-parse", "main"), box.warnings]).toEqual([main, []]);
  });

  test("conflicts only with that base and the tasks on it", async () => {
    const box = await withFeature();
    await box.run(await box.task("echo 1 > same; echo 1 > feature.txt"));
    await box.run(await box.task("echo 2 > same; echo 2 > main.txt", { base: "feature" }));
    expect((await box.call("task.conflicts", {})).conflicts).toEqual([]);
    box.commit("api", { same: "3" });
    expect((await box.cli(["task", "conflicts"])).stdout).toBe("demo-2 and the base feature  api:same\n");
  });

  test("hands it to the tasks below it and to new dependents, and through an export", async () => {
    const box = await withFeature();
    const root = await box.task("true", { canDecompose: true });
    const middle = await box.task("true", { parent: root, canDecompose: true });
    const leaf = await box.task("echo a > a", { parent: middle });
    await box.call("task.update", { id: root, base: "feature" });
    expect((await box.refusal("task.update", { id: leaf, base: "main" })).hint).toContain(`update ${root} --base`);
    await box.refusal("task.create", { title: "x", parent: root, base: "main" });
    expect(box.files((await box.run(leaf)).branch)).toEqual(["README.md", "a", "feature.txt"]);
    expect(await box.call("task.create", { title: "x", dependsOn: [leaf] })).toMatchObject({ base: "feature" });
    const moved = await box.task("x", { parent: middle });
    expect(await box.call("task.update", { id: moved, parent: "" })).toMatchObject({ base: "feature" });

    await box.call("workspace.export", { file: "all.jsonl" });
    await box.call("workspace.create", { name: "other", repo: ["api"] });
    await box.call("workspace.import", { file: "all.jsonl", workspace: "other" });
    expect((await box.show("other-3")).base).toBe("feature");
  });

  test("is refused a branch that one of its repositories lacks, or that is no base", async () => {
    const box = await withFeature({ api: undefined, web: undefined }, { check: "true" });
    const refusal = await box.refusal("task.create", { title: "x", base: "feature" });
    expect(refusal).toMatchObject({
      message: 'web has no branch named "feature"',
      hint: expect.stringContaining("--repo api"),
    });
    const id = await box.done("echo a > a", { base: "feature", repo: ["api"], check: "test -f a" });
    const { branch } = await box.show(id);
    for (const base of ["feature~1", "--all", "HEAD", "featur", branch])
      await box.refusal("task.create", { title: "x", base, repo: ["api"] });
    await box.refusal("task.update", { id, repo: ["api", "web"] });
    expect((await box.call("task.list", {})).tasks).toMatchObject([{ repos: ["api"] }]);
    expect((await box.call("task.merge", { id })).repos).toMatchObject([{ repo: "api", branch: "feature" }]);
  });

  test("can change it after the start, unless that would carry commits of the old base along", async () => {
    const box = await withFeature();
    const id = await box.done("echo a > a");
    expect((await box.refusal("task.update", { id, base: "feature" })).message).toContain("commits of main");
    box.git("api", "merge", "--quiet", "main");
    await box.call("task.update", { id, base: "feature" });
    await box.call("task.merge", { id });
    expect([box.files("feature").includes("a"), box.files("main").includes("a")]).toEqual([true, false]);

    await box.refusal("task.update", { id, base: "" });
    box.git("api", "switch", "--quiet", "main");
    box.git("api", "merge", "--quiet", "feature");
    box.git("api", "branch", "--delete", "feature");
    expect((await box.refusal("task.revert", { id })).hint).toContain("task update");
    await box.call("task.update", { id, base: "" });
    expect((await box.call("task.revert", { id })).repos).toMatchObject([{ branch: "main" }]);
  });

  test("takes work from another base only once its own holds that", async () => {
    const box = await withFeature();
    const first = await box.task("echo a > a");
    await box.refusal("task.create", { title: "x", base: "feature", dependsOn: [first] });
    const second = await box.task("test -f a && echo b > b", { dependsOn: [first] });
    await box.refusal("task.update", { id: second, base: "feature" });
    await box.call("task.update", { id: first, base: "feature" });
    expect(box.warnings.join()).toContain(`auwai task update ${second} --base feature`);

    await box.finish(first);
    expect((await box.refusal("task.start", { id: second })).message).toContain("on the base feature");
    await box.call("task.merge", { id: first });
    expect((await box.refusal("task.start", { id: second })).hint).toContain("merge feature into main");
    box.git("api", "switch", "--quiet", "main");
    box.git("api", "merge", "--quiet", "feature");
    await box.finish(second);
    expect(await box.call("task.merge", { id: second })).toMatchObject({
      tasks: [second],
      repos: [{ branch: "main" }],
    });
    expect(box.files("main")).toContain("b");
  });

  test("gets it from the remote in a clone of Auwai's, and keeps it up to date", async () => {
    const box = await TaskSandbox.create({}, {});
    await box.call("workspace.add", { repos: [pathToFileURL(box.repo("api")).href] });
    box.git("api", "switch", "--quiet", "--create", "release");
    const id = await box.task("echo a > a", { base: "release" });
    box.commit("api", { "later.txt": "later" });
    expect((await box.finish(id)).baseBranches).toEqual([{ repo: "api", branch: "release", checkedOut: null }]);
    const [{ path, push }] = (await box.call("task.merge", { id })).repos;
    expect([box.files("release", path), push]).toEqual([
      ["README.md", "a", "later.txt"],
      expect.stringMatching(/origin release$/),
    ]);
  });
});
