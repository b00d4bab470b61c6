// The records name work that the repository does not have.
import { execFileSync } from "node:child_process";
import { renameSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { TaskSandbox } from "../../support/tasks.ts";

const MANIFEST = "ws/.auwai/workspace/manifest.json";

/** Another machine, with a plain clone and an import. */
async function carry(from: TaskSandbox) {
  const to = await TaskSandbox.create();
  const { file } = await from.call("workspace.export", { file: "demo.jsonl" });
  rmSync(to.path("api"), { recursive: true });
  to.git(".", "clone", "--quiet", "--no-local", "--single-branch", from.path("api"));
  await to.call("workspace.import", { file });
  return to;
}

function followAdvice(box: TaskSandbox, advice: string) {
  execFileSync("sh", ["-c", advice.match(/git -C [^;]+/)[0]], { env: box.env, stdio: "pipe" });
}

async function branchFaults(box: TaskSandbox) {
  return (await box.call("doctor", {})).checks.filter(({ message }) => message.includes("lacks the branches"));
}

describe("after an import without the branches,", () => {
  test("a task in review goes nowhere until its branch is fetched", async () => {
    const from = await TaskSandbox.create();
    const id = await from.task("echo one > one.txt");
    await from.run(id);
    const to = await carry(from);

    for (const name of ["task.diff", "task.start", "task.complete"])
      expect((await to.refusal(name, { id })).message, name).toBe(`api lacks the work of ${id}`);
    expect(await to.show(id)).toMatchObject({ status: "paused", reason: "review" });
    expect(to.branches()).toEqual(["main"]);

    followAdvice(to, (await to.refusal("task.complete", { id })).hint);
    await to.call("task.complete", { id });
    await to.call("task.merge", { id });
    expect(to.files("main")).toEqual(["README.md", "one.txt"]);
  });

  test("approved work is neither merged nor built on until the branches are fetched", async () => {
    const from = await TaskSandbox.create();
    const one = await from.done("echo one > one.txt");
    const two = await from.done("echo two > two.txt");
    const next = await from.task("cat one.txt two.txt > both.txt", { dependsOn: [one, two] });
    const to = await carry(from);

    expect((await to.refusal("task.merge", { id: one })).message).toBe(`api lacks the work of ${one}`);
    expect((await to.refusal("task.start", { id: next })).message).toBe(`api lacks the work of ${one}`);
    expect((await to.refusal("task.start", { id: next, anew: true })).message).toBe(`api lacks the work of ${one}`);
    expect(await to.call("task.clean", {})).toMatchObject({ cleaned: [] });
    await to.call("task.conflicts", {});
    expect(to.warnings).toContain(`api lacks the work of ${two}, so that is left out`);

    const [{ fix }] = await branchFaults(to);
    expect(to.warnings[0]).toContain(fix.split(";")[0]);
    followAdvice(to, fix);
    expect(await branchFaults(to)).toEqual([]);
    await to.finish(next);
    await to.call("task.merge", { id: next });
    expect(to.read("api/both.txt")).toBe("one\ntwo\n");
  });

  test("an input that was squashed into the base is taken from there", async () => {
    const from = await TaskSandbox.create();
    const one = await from.done("echo one > one.txt");
    await from.call("task.merge", { id: one, squash: true });
    const next = await from.task("cp one.txt copy.txt", { dependsOn: [one] });
    const to = await carry(from);

    await to.finish(next);
    expect(to.warnings).toContainEqual(expect.stringContaining(`lacks the commits of ${one}, which was merged`));
    await to.call("task.merge", { id: next });
    expect(to.read("api/copy.txt")).toBe("one\n");
  });

  test("a subtask says that it begins without its parent's work", async () => {
    const from = await TaskSandbox.create();
    const parent = await from.task("echo one > one.txt", { canDecompose: true });
    await from.run(parent);
    const child = await from.task("true", { parent });
    const to = await carry(from);
    await to.run(child);
    expect(to.warnings).toContain(`api lacks the work of ${parent}, so ${child} begins without it`);
  });

  test("no command trips over a commit that is not there", async () => {
    const from = await TaskSandbox.create();
    const squashed = await from.done("echo one > one.txt");
    await from.call("task.merge", { id: squashed, squash: true });
    const approved = await from.done("echo two > two.txt", { dependsOn: [squashed] });
    const rejected = await from.done("echo three > three.txt", { dependsOn: [approved] });
    await from.call("task.reject", { id: rejected });
    const to = await carry(from);
    await to.call("workspace.status", {});

    const steps = [
      ["show"],
      ["attempts"],
      ["diff"],
      ["comment", { text: "Why?", place: "api:README.md:1" }],
      ["check"],
      ["start", { dryRun: true, resolve: true }],
      ["complete"],
      ["pr", { dryRun: true }],
      ["merge"],
      ["clean"],
      ["reject"],
      ["delete", { force: true }],
    ];
    for (const id of [rejected, approved, squashed]) {
      for (const [verb, input] of steps) {
        const error = await to.call(`task.${verb}`, { id, ...input }).then(
          () => undefined,
          (thrown) => thrown,
        );
        expect.soft([undefined, "refused", "not_found"], `${verb} ${id}: ${error}`).toContain(error?.code);
      }
    }
    expect((await to.call("task.list", {})).tasks).toEqual([]);
  });

  test("a transcript is said to be missing", async () => {
    const from = await TaskSandbox.create();
    const id = await from.done("echo hello");
    const to = await carry(from);
    await to.call("task.logs", { id });
    expect(to.warnings.at(-1)).toContain("there is no transcript");
  });
});

test("approved work that is lost with its repository is done again only when asked", async () => {
  const box = await TaskSandbox.create();
  const id = await box.done("echo one > one.txt");
  rmSync((await box.show(id)).worktrees[0].path, { recursive: true });
  rmSync(box.path("api"), { recursive: true });
  box.repo("api");

  expect((await box.refusal("task.merge", { id })).hint).toContain(`reject ${id}, then auwai task start ${id} --anew`);
  await box.call("task.reject", { id });
  await box.refusal("task.start", { id });
  await box.run(id, { anew: true });
  await box.call("task.complete", { id });
  await box.call("task.merge", { id });
  expect(box.files("main")).toEqual(["README.md", "one.txt"]);
});

test("--anew keeps a branch that is there", async () => {
  const box = await TaskSandbox.create();
  const id = await box.task("echo one >> one.txt");
  await box.run(id);
  const { worktrees } = await box.run(id, { anew: true });
  expect(box.read(worktrees[0].path, "one.txt")).toBe("one\none\n");
});

test("a task that was cleaned and then rejected starts without being asked twice", async () => {
  const box = await TaskSandbox.create();
  const id = await box.done("echo one >> one.txt");
  await box.call("task.merge", { id });
  await box.call("task.clean", {});
  await box.call("task.reject", { id });
  const { worktrees } = await box.run(id);
  expect(box.read(worktrees[0].path, "one.txt")).toBe("one\none\n");
});

test("a diff never passes over a repository in silence", async () => {
  const box = await TaskSandbox.create({ api: undefined, web: undefined });
  const id = await box.done("echo one > api/one.txt; echo two > web/two.txt");
  renameSync(box.path("web"), box.path("away"));
  expect((await box.refusal("task.diff", { id })).message).toContain("the repository web is not at");

  renameSync(box.path("away"), box.path("web"));
  box.write(MANIFEST, box.read(MANIFEST).replace('"name": "web"', '"name": "site"'));
  expect(await box.changed(id)).toEqual(["api:one.txt"]);
  expect(box.warnings.at(-1)).toContain(`the work of ${id} in web is left out`);
});

test("a branch that is checked out elsewhere is named, with a way to free it", async () => {
  const box = await TaskSandbox.create();
  const id = await box.task("echo one >> one.txt");
  const { worktrees, branch } = await box.run(id);
  box.git("api", "worktree", "remove", "--force", "--force", worktrees[0].path);
  box.git("api", "switch", "--quiet", branch);
  const { message, hint } = await box.refusal("task.start", { id });
  expect(message).toBe(`${branch} is checked out at ${box.path("api")}`);
  followAdvice(box, hint);
  expect(await box.run(id)).toMatchObject({ reason: "review" });
});
