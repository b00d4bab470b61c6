import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { SAVE_CONTEXT, TaskSandbox } from "../../support/tasks.ts";

describe("a dependent", () => {
  test("starts from all of a diamond, and is told each input's summary and own files", async () => {
    const box = await TaskSandbox.create({ api: undefined, web: undefined });
    const top = await box.done("echo top > api/top; echo top > web/top");
    const left = await box.done("echo left > left; echo Went | tr W S", { dependsOn: [top], repo: ["api"] });
    const right = await box.done("echo right > api/right; echo right > web/right", { dependsOn: [top] });
    const id = await box.task(`${SAVE_CONTEXT}; cat api/[lrt]* web/[rt]*`, { dependsOn: [left, right] });

    const { lastAttempt, branch } = await box.run(id);
    expect(lastAttempt.summary).toBe("left\nright\ntop\nright\ntop");
    expect(box.read("context")).toMatch(/> Sent\n {2}Changed: api:left\n.*\n {2}Changed: api:right, web:right\n/);
    expect(box.git("api", "rev-list", "--count", "--merges", branch)).toBe("1");
    expect(await box.changed(id)).toEqual([]);
  });

  test("gets work in a repository that the task between them does not have", async () => {
    const box = await TaskSandbox.create({ api: undefined, web: undefined });
    const a = await box.done("echo a > a", { repo: ["api"] });
    const b = await box.done("echo b > b", { repo: ["web"], dependsOn: [a] });
    const { lastAttempt } = await box.run(await box.task("cat api/a web/b", { dependsOn: [b] }));
    expect(lastAttempt.summary).toBe("a\nb");
  });

  test("gets the approved commit, not what was added to the branch afterwards", async () => {
    const box = await TaskSandbox.create();
    const { id, worktrees } = await box.finish(await box.task("echo a > a"));
    box.commit(worktrees[0].path, { unreviewed: "" });
    expect((await box.run(await box.task("ls", { dependsOn: [id] }))).lastAttempt.summary).toBe("README.md\na");
  });
});

describe("a parent", () => {
  test("hands its branch to a child, and is completed with the child's work", async () => {
    const box = await TaskSandbox.create();
    const parent = await box.task("echo plan > plan; echo plan > shared", { canDecompose: true });
    await box.run(parent);
    const child = await box.done("cp plan done; echo more >> shared", { parent });
    const { branch } = await box.call("task.complete", { id: parent });
    expect(box.git("api", "show", `${branch}:done`)).toBe("plan");
    expect([await box.changed(parent), await box.changed(child)]).toEqual([
      ["api:plan", "api:shared"],
      ["api:done", "api:shared"],
    ]);
    expect(existsSync(box.path("api/done"))).toBe(false);
  });

  test("that never ran is checked on its children's work together", async () => {
    const box = await TaskSandbox.create();
    const parent = await box.task("Whole", { canDecompose: true, check: "cat a b" });
    await Promise.all(["a", "b"].map((name) => box.done(`echo ${name} > ${name}`, { parent })));
    expect((await box.call("task.complete", { id: parent })).lastCheck).toMatchObject({ passed: true, output: "a\nb" });
  });
});

describe("inputs that conflict", () => {
  async function conflicting(words = ["one", "two"]) {
    const box = await TaskSandbox.create({ api: { "my file": "zero\n" } }, { setup: "! grep '<<<' 'my file'" });
    const dependsOn = [];
    for (const word of words) dependsOn.push(await box.task(`echo ${word} > 'my file'; touch ${word}`));
    await Promise.all(dependsOn.map((id) => box.finish(id)));
    return { box, dependsOn };
  }

  test("refuse the start with the files named; with --resolve the agent starts on the conflict", async () => {
    const { box, dependsOn } = await conflicting();
    const id = await box.task(`${SAVE_CONTEXT}; git status --short; echo both > 'my file'`, { dependsOn });
    const before = box.branches();
    const { message, hint } = await box.refusal("task.start", { id });
    expect(message).toMatch(/demo-2 .* in api: my file$/);
    expect(hint).toContain(`auwai task start ${id} --resolve`);
    expect(await box.show(id)).toMatchObject({ status: "not_started", branch: null, worktrees: [] });
    expect(box.branches()).toEqual(before);

    const preview = await box.call("task.start", { id, resolve: true, dryRun: true });
    const { lastAttempt, branch } = await box.run(id, { resolve: true });
    expect(lastAttempt.summary).toContain('UU "my file"');
    expect(box.read("context")).toBe(preview.context);
    expect(preview.context).toMatch(/Resolve these conflicts first\n.*\napi:my file\n/);
    await box.call("task.complete", { id });
    await box.call("task.merge", { id });
    expect([box.read("api/my file"), box.files("main")]).toEqual(["both\n", ["my file", "one", "two"]]);
    expect(box.git("api", "branch", "--no-merged", branch)).toBe("");
  });

  test("three ways are all shown, and markers that remain fail the attempt and cannot be approved", async () => {
    const { box, dependsOn } = await conflicting(["one", "two", "three"]);
    const id = await box.task("true", { dependsOn });
    const { status, lastAttempt, worktrees } = await box.run(id, { resolve: true });
    expect([status, lastAttempt.summary]).toEqual(["failed", expect.stringContaining("markers remain in api:my file")]);
    expect(box.read(worktrees[0].path, "my file")).toMatch(/^one$.*^two$.*^three$/ms);
    expect((await box.refusal("task.complete", { id, force: true })).message).toContain("markers remain");

    await box.call("task.update", { id, title: "echo all > 'my file'" });
    const { branch } = await box.finish(id);
    expect(box.files(branch)).toEqual(["my file", "one", "three", "two"]);
  });
});

describe("rejecting a completed task", () => {
  test("blocks its unstarted dependents and outdates the started ones, until they have the new version", async () => {
    const box = await TaskSandbox.create();
    const a = await box.done("echo first > a");
    const b = await box.done("touch b", { dependsOn: [a] });
    const started = await box.task(`${SAVE_CONTEXT}; cat a; touch mine`, { dependsOn: [a] });
    await box.run(started);
    const [direct, indirect] = [
      await box.task("true", { dependsOn: [a] }),
      await box.task("cat a", { dependsOn: [b] }),
    ];

    await box.call("task.reject", { id: a });
    expect((await box.call("task.list", {})).tasks).toMatchObject([
      { id: a, status: "failed", outdated: false },
      { id: b, status: "complete", outdated: true, outdatedBy: [a] },
      { id: started, status: "paused", outdatedBy: [a], blockedBy: [a] },
      { id: direct, outdatedBy: [], blockedBy: [a], ready: false },
      { id: indirect, outdatedBy: [], blockedBy: [a], ready: false },
    ]);
    expect((await box.refusal("task.complete", { id: started })).message).toContain(`blocked by ${a}`);
    expect((await box.refusal("task.merge", { id: b })).message).toContain(`holds rejected work of ${a}`);

    await box.call("task.update", { id: a, title: "echo second > a" });
    await box.finish(a);
    expect((await box.run(indirect)).lastAttempt.summary).toBe("second");
    expect(await box.run(started)).toMatchObject({ outdated: false, lastAttempt: { summary: "second" } });
    expect(box.read("context")).toContain("It was redone since this task's last attempt");
    expect(await box.changed(started)).toEqual(["api:mine"]);

    expect((await box.show(b)).outdated).toBe(true);
    const { outdated, branch } = await box.call("task.complete", { id: b });
    expect([outdated, box.git("api", "show", `${branch}:a`)]).toEqual([false, "second"]);
  });

  test("no longer holds up a task that drops the dependency", async () => {
    const box = await TaskSandbox.create();
    const a = await box.task("A");
    const b = await box.task("B", { dependsOn: [a] });
    const c = await box.task("C", { dependsOn: [b] });
    for (const id of [a, b]) await box.call("task.complete", { id });
    await box.call("task.reject", { id: a });
    expect((await box.show(c)).blockedBy).toEqual([a]);
    expect((await box.call("task.update", { id: b, removeDependency: [a] })).outdatedBy).toEqual([]);
    expect((await box.show(c)).ready).toBe(true);
  });
});
