import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { finished, isRunning } from "../../support/sandbox.ts";
import { TaskSandbox } from "../../support/tasks.ts";

const CHECK = 'echo run >> ~/runs; test ! -e uses || grep -x "$(cat uses)" keys || { echo no such key; false; }';
const HANG = "echo $$ > ~/new; mv ~/new ~/pid; sleep 60";

/** Two completed tasks that pass the check alone, and fail it together. */
async function pair(settings = {}) {
  const box = await TaskSandbox.create({ api: { keys: "old\n" } }, { check: CHECK, ...settings });
  const [user, renamer] = [await box.done("echo old > uses"), await box.done("echo new > keys")];
  const runs = () => box.read("runs").split("\n").length - 1;
  return { box, user, renamer, runs, main: () => box.git("api", "rev-parse", "main") };
}

describe("the check of a merged result", () => {
  test("keeps a base from moving to a tree that fails, unless it is skipped", async () => {
    const { box, user, renamer, main } = await pair();
    expect((await box.cli(["task", "conflicts"])).stdout).toContain("not known until task merge checks");
    await box.call("task.merge", { id: user });
    const before = main();
    const { status, stdout } = await box.cli(["task", "merge", renamer, "--json"]);
    expect([status, main(), JSON.parse(stdout).error]).toEqual([
      1,
      before,
      {
        code: "refused",
        reason: "check_failed",
        message: expect.stringMatching(/the check fails on the merged result: .*\n {2}no such key\n/),
        hint: expect.stringContaining(`auwai task start ${renamer} --resolve`),
        remedies: [
          { operation: "task.reject", input: { id: renamer } },
          { operation: "task.start", input: { id: renamer, resolve: true } },
          { operation: "task.merge", input: { id: renamer, check: false } },
        ],
      },
    ]);
    const { merging, mergedAt, worktrees } = await box.show(renamer);
    expect([merging, mergedAt]).toEqual([false, null]);
    expect(box.git("api", "worktree", "list").split("\n")).toHaveLength(3);
    expect(readdirSync(dirname(dirname(worktrees[0].path))).join()).not.toContain("check");
    expect((await box.cli(["task", "merge", renamer, "--no-check"])).status).toBe(0);
    expect(box.read("api/keys")).toBe("new\n");
  });

  test("is not run on a tree that has passed, and is when the command differs", async () => {
    const { box, user, runs } = await pair();
    const other = await box.done("touch other");
    await box.call("task.merge", { id: user, squash: true });
    expect(runs()).toBe(3);
    box.git("api", "reset", "--hard", "HEAD~");
    await box.call("workspace.update", { check: `${CHECK} # changed` });
    await box.call("task.merge", { id: other });
    expect(runs()).toBe(4);
  });

  test("runs after the setup, with the listed copies, and says when the base fails by itself", async () => {
    const files = { ".gitignore": ".env\nbuilt\n", ".worktreeinclude": ".env\n" };
    const settings = { setup: "cp .env built", check: 'test -n "$PORT" && cat built && test ! -e broken' };
    const box = await TaskSandbox.create({ api: files }, settings);
    box.write("api/.env", "setting\n");
    const id = await box.done("touch a");
    box.commit("api", { broken: "" });
    const { message, hint } = await box.refusal("task.merge", { id });
    expect(message).toMatch(/as it does on the base alone: .*\n {2}setting\n/);
    expect(hint).toMatch(/--setup COMMAND.*repair the base/);
    box.git("api", "mv", "broken", "mended");
    box.commit("api");
    await box.call("task.merge", { id });
    expect(existsSync(box.path("api/built"))).toBe(false);
  });

  test("includes the workspace's beside a task's own, unless the base fails that anyway", async () => {
    const box = await TaskSandbox.create(undefined, { check: "test ! -e bad" });
    const id = await box.done("touch bad", { check: "true" });
    expect((await box.refusal("task.merge", { id })).message).toContain("merged result: test ! -e bad");
    await box.call("workspace.update", { check: "false" });
    await box.call("task.merge", { id });
    expect(box.warnings).toContain("the workspace's check fails with and without this merge: false");
  });

  test("includes a workspace's check that is written for one repository's folder", async () => {
    const box = await TaskSandbox.create({ api: undefined, web: undefined }, { check: "ls README.md && ! ls bad" });
    const id = await box.done("touch bad", { repo: ["api"], check: "true" });
    await expect(box.call("task.merge", { id })).rejects.toMatchObject({ reason: "check_failed" });
  });

  test("covers a repository that only an input changes", async () => {
    const box = await TaskSandbox.create({ api: undefined, web: undefined }, { check: "! ls a b" });
    const input = await box.done("touch a", { repo: ["api"] });
    const id = await box.done("touch c", { repo: ["web"], dependsOn: [input] });
    box.commit("api", { b: "" });
    await expect(box.call("task.merge", { id })).rejects.toMatchObject({ reason: "check_failed" });
    expect(box.files("main", "web")).toEqual(["README.md"]);
  });

  test("is run again when the user commits during it", async () => {
    const { box, renamer, main } = await pair();
    const commit = "cd ~/api; test -e uses || { echo old > uses; git add uses; git commit -qm Use; }";
    await box.call("workspace.update", { check: `(${commit}); ${CHECK}` });
    await expect(box.call("task.merge", { id: renamer })).rejects.toMatchObject({ reason: "check_failed" });
    expect(box.git("api", "log", "-1", "--format=%s", main())).toBe("Use");
  });

  test("ends with an interrupt, and what a kill leaves is cleared by the next one", async () => {
    const { box, user, renamer, main } = await pair();
    const before = main();
    await box.call("workspace.update", { check: HANG });
    for (const signal of ["SIGINT", "SIGKILL"] as const) {
      const child = box.spawn(["task", "merge", user]);
      await box.appears("pid");
      const pid = Number(box.read("pid"));
      child.kill(signal);
      const { stderr } = await finished(child);
      if (signal === "SIGINT")
        expect([stderr, isRunning(pid)]).toEqual([expect.stringContaining("interrupted"), false]);
      else process.kill(-pid, "SIGKILL");
      rmSync(box.path("pid"));
    }
    expect(main()).toBe(before);
    await box.call("workspace.update", { check: "true" });
    await box.call("task.merge", { id: renamer });
    expect(box.git("api", "worktree", "list")).not.toContain(".check");
  });
});

describe("a check that already fails on a task's inputs", () => {
  const attempts = async (box: TaskSandbox, id: string) => (await box.call("task.attempts", { id })).attempts.length;
  const runAll = (box: TaskSandbox) => box.call("workspace.run", { autoComplete: true, retries: 2 });

  test("names them and uses no retry, until a person starts the task again", async () => {
    const { box, user, renamer } = await pair();
    const id = await box.task("date +%N >> third", { dependsOn: [user, renamer] });
    const { active } = await runAll(box);
    expect(active).toMatchObject([{ id, attempt: 1, problem: { message: expect.stringContaining("demo-1, demo-2") } }]);
    expect((await box.show(id)).lastCheck).toMatchObject({ failedOnInputs: [user, renamer], inputsAtFault: true });
    expect((await box.refusal("task.complete", { id })).hint).toContain(`auwai task reject ${renamer}`);
    await box.run(id);
    await runAll(box);
    expect(await attempts(box, id)).toBe(3);
  });

  test("names one that the base has broken, also through a task that changed nothing", async () => {
    const { box, user, renamer } = await pair();
    const between = await box.done("true", { dependsOn: [user] });
    await box.call("task.merge", { id: renamer });
    const id = await box.task("date +%N >> third", { dependsOn: [between] });
    await runAll(box);
    expect((await box.show(id)).lastCheck).toMatchObject({ attempt: 1, failedOnInputs: [user], inputsAtFault: true });
  });

  test("leaves its retries to a task whose base fails by itself", async () => {
    const box = await TaskSandbox.create({ api: { keys: "old\n" } }, { check: CHECK });
    const dependsOn = [await box.done("touch a"), await box.done("touch b")];
    box.commit("api", { uses: "new\n" });
    const id = await box.task("test -e tried && echo new > keys; touch tried", { dependsOn });
    await runAll(box);
    expect([(await box.show(id)).status, await attempts(box, id)]).toEqual(["complete", 2]);
  });

  test("blames no input for what only a new checkout lacks", async () => {
    const box = await TaskSandbox.create({ api: { ".gitignore": "deps\n" } }, { check: "ls deps && ! ls bug" });
    const dependsOn = [await box.done("touch deps a"), await box.done("touch deps b")];
    const id = await box.task("touch deps bug", { dependsOn });
    await runAll(box);
    expect([await attempts(box, id), (await box.show(id)).lastCheck.failedOnInputs]).toEqual([3, []]);
  });

  test("leaves its retries to a task that is to make a failing test pass", async () => {
    const box = await TaskSandbox.create({ api: { keys: "old\n" } }, { check: CHECK });
    const tester = await box.done("echo new > uses", { check: "true" });
    const other = await box.done("touch other");
    const id = await box.task("test -e tried && echo new > keys; touch tried", { dependsOn: [tester, other] });
    expect((await runAll(box)).ok).toBe(true);
    const [first] = (await box.call("task.attempts", { id })).attempts;
    expect(first.lastCheck).toMatchObject({ failedOnInputs: [tester, other], inputsAtFault: false });
  });

  test("is told from a failure of the task's own", async () => {
    const { box, user } = await pair();
    const id = await box.task("echo gone > keys", { dependsOn: [user] });
    await runAll(box);
    expect([await attempts(box, id), (await box.show(id)).lastCheck.failedOnInputs]).toEqual([3, []]);
  });
});

describe("time limits", () => {
  test("fail a check, also one that answers the signal with success, and end its processes", async () => {
    const box = await TaskSandbox.create(undefined, { check: `trap 'exit 0' TERM; echo begun; ${HANG} & wait` });
    expect((await box.json(["workspace", "update", "--check-time", "2s"])).defaults).toMatchObject({
      checkTime: 2,
      setupTime: 1800,
    });
    const { lastCheck } = await box.run(await box.task("true"));
    expect(lastCheck).toMatchObject({ passed: false, output: expect.stringMatching(/^begun\n.*time limit of 2s/s) });
    expect(isRunning(Number(box.read("pid")))).toBe(false);
    expect((await box.call("workspace.update", { checkTime: "" })).defaults.checkTime).toBe(1800);
    for (const checkTime of ["soon", "999h"])
      expect((await box.refusal("workspace.update", { checkTime })).code).toBe("usage");
  });

  test("fail a setup", async () => {
    const box = await TaskSandbox.create(undefined, { setup: HANG, setupTime: 1 });
    const { status, lastAttempt } = await box.run(await box.task("true"));
    expect([status, lastAttempt.summary]).toEqual(["failed", expect.stringContaining("--setup-time")]);
  });
});

test("a pass that needed an ignored file of the agent's does not stand for the merged result", async () => {
  const box = await TaskSandbox.create({ api: { ".gitignore": "lib/\n", "check.sh": "" } }, { check: "sh check.sh" });
  const id = await box.done("mkdir lib; echo true > lib/a.sh; echo '. lib/a.sh' > check.sh");
  await expect(box.call("task.merge", { id })).rejects.toMatchObject({ reason: "check_failed" });
});
