import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { SAVE_CONTEXT, TaskSandbox } from "../../support/tasks.ts";

/** As lint-staged does, it asks git with the variables unset. */
const NO_TODO = "echo run >> ~/runs; unset GIT_DIR GIT_INDEX_FILE; ! git diff --cached | grep '^+.*TODO'";

test("a refusal is a failed check: the work is kept, the agent is told, and the base stays clean", async () => {
  const box = await TaskSandbox.create({ api: { old: "TODO of others\n" } });
  box.hook("api/.git/hooks/pre-commit", NO_TODO);
  const id = await box.task(`${SAVE_CONTEXT}; if [ -e a ]; then echo done > a; else echo TODO mine > a; fi`);
  const task = await box.run(id);
  expect(task.lastCheck).toMatchObject({ passed: false, hooks: true, command: "the commit hooks of api" });
  expect(box.git("api", "show", `${task.branch}:a`)).toBe("TODO mine");
  expect(box.git(task.worktrees[0].path, "status", "--short", "--branch")).toBe(`## ${task.branch}`);
  expect((await box.refusal("task.complete", { id })).message).toContain("+TODO mine");

  expect((await box.call("workspace.run", { autoComplete: true, retries: 1 })).ok).toBe(true);
  expect(box.read("context")).toContain("The pre-commit hook refused");
  await box.call("task.merge", { id });
  expect([box.read("api/a"), box.read("runs")]).toEqual(["done\n", "run\nrun\n"]);
});

test("hooks in an ignored folder run, as husky lays them out, and their fixes are kept", async () => {
  const box = await TaskSandbox.create(
    { api: { ".husky/pre-commit": "sed -i s/ugly/neat/ a; git add a\n" } },
    { check: "true" },
  );
  box.write("api/.husky/_/.gitignore", "*");
  box.hook("api/.husky/_/pre-commit", 'sh -e "$(dirname "$(dirname "$0")")/pre-commit"');
  box.git("api", "config", "core.hooksPath", ".husky/_");
  await box.call("task.merge", { id: await box.done("echo ugly > a") });
  expect([box.read("api/a"), box.files("main")]).toEqual(["neat\n", [".husky/pre-commit", "a"]]);
  expect((await box.call("task.clean", {})).kept).toEqual([]);
});

test("a hook that the agent deletes still has its say", async () => {
  const box = await TaskSandbox.create();
  box.hook("api/hooks/pre-commit", NO_TODO);
  box.commit("api");
  box.git("api", "config", "core.hooksPath", "hooks");
  expect((await box.run(await box.task("rm -r hooks; echo TODO > a"))).lastCheck.passed).toBe(false);
});

test("commit-msg sees each of the task's commits, and the message of a squash", async () => {
  const box = await TaskSandbox.create();
  box.hook("api/.git/hooks/commit-msg", 'grep -q "^feat: " "$1"');
  const id = await box.task("test -e a && git commit -q --amend -m 'feat: a'; touch a");
  expect((await box.run(id)).lastCheck.output).toContain("The commit-msg hook refused the message of");
  await box.finish(id);
  expect((await box.refusal("task.merge", { id, squash: true })).hint).toContain("--title");
  await box.call("task.update", { id, title: "feat: add a" });
  await box.call("task.merge", { id, squash: true });
  expect(box.git("api", "log", "-1", "--format=%s")).toBe("feat: add a");
});

test("a merge asks about what no hook has seen, in the right repository, unless it is unchecked", async () => {
  const box = await TaskSandbox.create({ api: undefined, web: undefined });
  const [first, second] = [await box.done("echo TODO > web/a"), await box.done("touch web/b")];
  box.hook("web/.git/hooks/pre-commit", NO_TODO);
  box.hook("web/.git/hooks/pre-merge-commit", "echo No merges; false");
  expect((await box.refusal("task.merge", { id: first })).message).toMatch(/the commit hooks of web fail.*\+TODO/s);
  await box.call("task.merge", { id: second });
  await box.call("task.reject", { id: first });
  box.write(`${(await box.show(first)).worktrees[1].path}/a`, "done");
  await box.call("task.complete", { id: first });
  expect((await box.refusal("task.merge", { id: first })).message).toContain("No merges");
  await box.call("task.merge", { id: first, check: false });
  expect(box.files("main", "web")).toEqual(["README.md", "a", "b"]);
});

test("a hook has the check's time limit, and the worktree is back on its branch after that or a kill", async () => {
  const box = await TaskSandbox.create(undefined, { checkTime: "1s" });
  box.hook("api/.git/hooks/pre-commit", "sleep 600");
  const { id, lastCheck, worktrees, branch } = await box.run(await box.task("touch a"));
  const status = () => box.git(worktrees[0].path, "status", "--short", "--branch");
  expect([lastCheck.output, status()]).toEqual([expect.stringContaining("time limit of 1s"), `## ${branch}`]);

  await box.call("workspace.update", { checkTime: "10m" });
  box.hook("api/.git/hooks/pre-commit", "touch ~/began; until [ -e ~/go ]; do sleep 0.02; done; touch ~/ended");
  const checking = box.spawn(["task", "check", id]);
  await box.appears("began");
  checking.kill("SIGKILL");
  box.write("go", "");
  await box.appears("ended");
  expect(await box.changed(id)).toEqual(["api:a"]);
  expect((await box.call("task.check", { id })).passed).toBe(true);
  await box.call("task.merge", { id: (await box.call("task.complete", { id })).id });
  expect([status(), existsSync(box.path("api/a"))]).toEqual([`## ${branch}`, true]);
});

test("hooks find a branch and git's own scripts, as under git, and no branch is left", async () => {
  const box = await TaskSandbox.create();
  const hook = "set -e; . git-sh-setup; git symbolic-ref --short HEAD >> ~/branches";
  for (const name of ["pre-commit", "pre-merge-commit"]) box.hook(`api/.git/hooks/${name}`, hook);
  const id = await box.done("touch a");
  box.commit("api", { b: "" });
  await box.call("task.merge", { id });
  expect(box.read("branches")).toMatch(/^demo\/touch-a\.hooks\nmain\n(?:auwai-merge-\d+\.hooks\n)+$/);
  expect(box.git("api", "branch", "--format=%(refname:short)")).toBe("demo/touch-a\nmain");
});
