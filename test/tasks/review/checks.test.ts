import { describe, expect, test } from "vitest";
import { finished, isRunning } from "../../support/sandbox.ts";
import { TaskSandbox } from "../../support/tasks.ts";

const HANG = "echo $$ > ~/new; mv ~/new ~/pid; sleep 60";

describe("a check", () => {
  test("runs when the turn ends, is stored with its commit, and is not run again for the same commit", async () => {
    const box = await TaskSandbox.create(undefined, { check: "echo run >> ~/runs; cat a | tee report.txt" });
    const { id, branch, lastCheck } = await box.run(await box.task("echo fine > a"));
    const commit = box.git("api", "rev-parse", branch);
    expect(lastCheck).toMatchObject({ attempt: 1, passed: true, output: "fine", commits: [{ repo: "api", commit }] });
    await box.call("task.complete", { id });
    expect([box.read("runs"), box.git("api", "rev-parse", branch)]).toEqual(["run\n", commit]);
  });

  test("of the task wins over the workspace's, and its failure refuses completion unless forced", async () => {
    const box = await TaskSandbox.create(undefined, { check: "true" });
    const id = await box.task("true", { check: "echo 2 tests failed >&2; exit 3" });
    expect(await box.run(id)).toMatchObject({ status: "paused", reason: "review", lastCheck: { passed: false } });
    const { message, hint } = await box.refusal("task.complete", { id });
    expect(message).toContain("\n  2 tests failed\n  (it exited with status 3)");
    expect(hint).toContain("--force");
    expect((await box.call("task.complete", { id, force: true })).status).toBe("complete");
  });

  test("runs again when the reviewer's edits would be approved, for better or worse", async () => {
    const box = await TaskSandbox.create(undefined, { check: "grep -x good a" });
    const { id, worktrees } = await box.run(await box.task("echo good > a"));
    box.write(`${worktrees[0].path}/a`, "bad\n");
    expect((await box.refusal("task.complete", { id })).message).toContain("the check of demo-1 failed");
    box.write(`${worktrees[0].path}/a`, "good\n");
    expect((await box.call("task.complete", { id })).status).toBe("complete");
  });

  test("does not run after an agent that failed, nor for a task that was only a to-do", async () => {
    const box = await TaskSandbox.create(undefined, { check: "false" });
    expect(await box.run(await box.task("exit 1"))).toMatchObject({ status: "failed", lastCheck: null });
    const todo = await box.call("task.complete", { id: await box.task("Call the bank") });
    expect(todo).toMatchObject({ status: "complete", lastCheck: null, branch: null });
  });

  test("can be stopped: the work is kept, no result is stored, and completion runs it anew", async () => {
    const box = await TaskSandbox.create(undefined, { check: `test -e ~/pid && exit 1; ${HANG}` });
    const { id, branch } = await box.call("task.start", { id: await box.task("touch a") });
    await box.appears("pid");
    expect(await box.call("task.stop", { id })).toMatchObject({ reason: "stopped", lastCheck: null });
    expect([isRunning(Number(box.read("pid"))), box.files(branch)]).toEqual([false, ["README.md", "a"]]);
    expect((await box.refusal("task.complete", { id })).message).toContain("the check of demo-1 failed");
  });

  test("that task complete runs ends with an interrupt, and approves nothing", async () => {
    const box = await TaskSandbox.create();
    const { id } = await box.run(await box.task("true"));
    await box.call("task.update", { id, check: HANG });
    const child = box.spawn(["task", "complete", id]);
    await box.appears("pid");
    child.kill("SIGINT");
    expect(await finished(child)).toMatchObject({ status: 1, stderr: expect.stringContaining("was interrupted") });
    expect([isRunning(Number(box.read("pid"))), (await box.show(id)).status]).toEqual([false, "paused"]);
  });

  test("without worktrees runs in the checkout, where no setup does, and task check runs it again", async () => {
    const box = await TaskSandbox.create(undefined, { worktrees: false, setup: "false", check: "cat a b" });
    const { id, lastCheck } = await box.run(await box.task("echo a > a"));
    expect(lastCheck).toMatchObject({ passed: false, commits: [] });
    expect((await box.refusal("task.complete", { id })).code).toBe("refused");
    expect((await box.cli(["task", "check", id])).status).toBe(1);
    box.write("api/b", "b\n");
    expect(await box.call("task.check", { id })).toMatchObject({ passed: true, output: "a\nb" });
    await box.call("task.complete", { id });
    expect(box.git("api", "status", "--porcelain")).toBe("?? a\n?? b");
    expect((await box.refusal("task.merge", { id })).hint).toContain("in place");
  });
});
