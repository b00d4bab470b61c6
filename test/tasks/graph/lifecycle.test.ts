import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { TaskSandbox } from "../../support/tasks.ts";

describe("statuses", () => {
  test("a turn that ends pauses the task for review, with its work committed", async () => {
    const box = await TaskSandbox.create();
    const id = await box.task("echo hello > greeting.txt; echo Wrote it");
    expect(await box.show(id)).toMatchObject({ status: "not_started", reason: null, branch: null, worktrees: [] });

    const task = await box.run(id);
    expect(task).toMatchObject({
      status: "paused",
      reason: "review",
      lastAttempt: { attempt: 1, summary: "Wrote it" },
    });
    expect(task).not.toHaveProperty("session");
    expect(box.git("api", "show", `${task.branch}:greeting.txt`)).toBe("hello");
    expect(box.git("api", "status", "--porcelain")).toBe("");
    expect(existsSync(box.path("api/greeting.txt"))).toBe(false);
    expect(await box.call("task.complete", { id })).toMatchObject({ status: "complete", reason: null });
  });

  test("a program that fails fails the task, keeps its work, and gives --wait status 1", async () => {
    const box = await TaskSandbox.create();
    const id = await box.task("echo half > half.txt; echo broken >&2; exit 3");
    const { status, stdout } = await box.cli(["task", "start", id, "--wait", "--json"]);
    const task = JSON.parse(stdout);
    expect([status, task.status, task.lastAttempt.summary]).toEqual([
      1,
      "failed",
      "the command exited with status 3\nbroken",
    ]);
    expect(box.git("api", "show", `${task.branch}:half.txt`)).toBe("half");
  });

  test("what the table does not allow is refused", async () => {
    const box = await TaskSandbox.create();
    const id = await box.task("sleep 60");
    for (const name of ["task.reject", "task.stop"] as const)
      expect((await box.refusal(name, { id })).code).toBe("refused");
    await box.call("task.start", { id });
    for (const name of ["task.start", "task.complete", "task.reject", "task.delete"] as const) {
      expect((await box.refusal(name, { id })).hint).toContain("auwai task stop demo-1");
    }
    await box.call("task.stop", { id });
    await box.call("task.complete", { id });
    expect((await box.refusal("task.start", { id })).message).toBe("cannot start demo-1: it is complete");
  });

  test("a retry goes on in the same worktree, and is told every note so far", async () => {
    const box = await TaskSandbox.create();
    const id = await box.task('echo try >> tries.txt; cp "$AUWAI_CONTEXT_FILE" context.md');
    await box.run(id);
    expect((await box.call("task.reject", { id, notes: "Handle the empty case" })).status).toBe("failed");
    await box.run(id, { notes: "Keep it short" });
    await box.call("task.update", { id, status: "failed", notes: "Name it better" });
    const { branch } = await box.run(id);

    expect(box.git("api", "show", `${branch}:tries.txt`)).toBe("try\ntry\ntry");
    expect(box.git("api", "show", `${branch}:context.md`)).toMatch(
      /Handle the empty case.*Keep it short.*Name it better/s,
    );
  });

  test("edits made during review are part of what is approved", async () => {
    const box = await TaskSandbox.create();
    const id = await box.task("true");
    const { worktrees, branch } = await box.run(id);
    box.write(`${worktrees[0].path}/polish.txt`, "by the reviewer");
    await box.call("task.complete", { id });
    expect(box.git("api", "show", `${branch}:polish.txt`)).toBe("by the reviewer");
  });
});

describe("inherited defaults", () => {
  test("the start flag wins over the task, and the task over the workspace", async () => {
    const box = await TaskSandbox.create();
    for (const name of ["of-workspace", "of-task", "of-start"]) {
      await box.call("persona.create", { name, command: `echo ${name}` });
      await box.call("env.add", { name, local: true });
    }
    const id = await box.task("Anything");
    const used = async (options = {}) => {
      const { persona, env, summary } = (await box.run(id, options)).lastAttempt;
      return [persona, env, summary];
    };
    await box.call("workspace.update", { persona: "of-workspace", env: "of-workspace" });
    expect(await used()).toEqual(Array(3).fill("of-workspace"));
    await box.call("task.update", { id, persona: "of-task", env: "of-task" });
    expect(await used()).toEqual(Array(3).fill("of-task"));
    expect(await used({ persona: "of-start", env: "of-start" })).toEqual(Array(3).fill("of-start"));

    await box.call("task.update", { id, persona: "", env: "" });
    await box.call("workspace.update", { persona: "", env: "" });
    expect(await box.call("task.start", { id, dryRun: true })).toMatchObject({ persona: "engineer", env: "local" });
  });

  test("an environment may be named before it exists, but not used", async () => {
    const box = await TaskSandbox.create(undefined, { env: "later" });
    expect(box.warnings).toEqual([expect.stringContaining("no environment named later")]);
    const id = await box.task("true");
    expect((await box.refusal("task.start", { id })).hint).toContain("auwai env add later");
    await box.call("env.add", { name: "later", local: true });
    expect((await box.run(id)).reason).toBe("review");
  });

  test("with no agent installed, a start says how to get one and changes nothing", async () => {
    const box = await TaskSandbox.create(undefined, { persona: "" });
    const before = await box.call("task.create", { title: "Anything" });
    const { message, hint } = await box.refusal("task.start", { id: before.id });
    expect(message).toContain("no agent is installed");
    expect(hint).toContain("auwai agent install claude-code");
    expect(await box.show(before.id)).toEqual(before);
    expect(box.branches()).toEqual(["main"]);
  });
});
