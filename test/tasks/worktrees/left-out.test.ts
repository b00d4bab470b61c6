import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { AgentSandbox } from "../../support/agents.ts";
import { NEW_KEY, TaskSandbox } from "../../support/tasks.ts";

const TWO = { api: undefined, web: undefined };
const PACKAGES = "mkdir -p node_modules/a .venv; touch node_modules/a/index.js .venv/pyvenv.cfg";
const runAll = (box) => box.call("workspace.run", { autoComplete: true });
const reasons = ({ leftOut }) => Object.fromEntries(leftOut.map(({ path, why }) => [path, why]));

describe("a file beside the repositories", () => {
  test("is named in every review, and holds up all but a person's completion", async () => {
    const box = await TaskSandbox.create(TWO);
    const id = await box.task("touch api/a; echo plan > PLAN.md; mkdir empty lib; touch lib/b");
    const { ok, active } = await runAll(box);
    expect([ok, active[0].reason, active[0].problem.message]).toEqual([
      false,
      "review",
      expect.stringContaining("PLAN.md"),
    ]);
    expect(reasons(await box.show(id))).toEqual({ "PLAN.md": "outside", "lib/": "outside" });
    expect((await box.call("attention", {})).items).toMatchObject([{ need: "review", leftOut: ["PLAN.md", "lib/"] }]);
    for (const args of [["task", "show", id], ["task", "diff", id], ["attention"]])
      expect((await box.cli(args)).stdout).toContain("PLAN.md");
    expect((await box.call("task.complete", { id })).status).toBe("complete");
  });

  test.each(["task.clean", "task.delete"])("outlasts a restart, refuses %s, and is rescued by force", async (name) => {
    const box = await TaskSandbox.create(TWO);
    const id = await box.task("touch api/a; echo plan >> PLAN.md");
    const folder = dirname((await box.run(id)).worktrees[0].path);
    rmSync(`${folder}/web`, { recursive: true });
    await box.finish(id);
    await box.call("task.merge", { id });
    expect(await box.cli([...name.split("."), id])).toMatchObject({ status: 1 });
    const result = await box.call(name, { id, force: true });
    const [{ path }] = (result.cleaned?.[0] ?? result).rescued;
    expect([box.read(path, "PLAN.md"), existsSync(folder)]).toEqual(["plan\nplan\n", false]);
  });

  test("keeps a parent's agent from completing the child", async () => {
    const box = await TaskSandbox.create(TWO);
    const child = 'auwai task create "touch PLAN.md" --parent demo-1; auwai task start demo-2 --wait';
    const parent = await box.run(
      await box.task(`${child}; auwai task complete demo-2 2> ~/said`, { canDecompose: true }),
    );
    expect([parent.children, box.read("said")]).toEqual([
      ["demo-2"],
      expect.stringContaining("no commit holds PLAN.md"),
    ]);
  });

  test("that a check made is nobody's work", async () => {
    const box = await TaskSandbox.create(TWO, { check: "date +%N > report.txt" });
    const id = await box.task("touch api/a");
    const folder = dirname((await box.run(id)).worktrees[0].path);
    await box.call("task.check", { id });
    expect((await runAll(box)).ok).toBe(true);
    await box.call("task.merge", { id });
    expect([(await box.call("task.clean", {})).kept, existsSync(folder)]).toEqual([[], false]);
  });

  test("is named for work in place too, and the links to the checkouts are not followed", async () => {
    const box = await TaskSandbox.create(TWO, { worktrees: false });
    const { id, leftOut } = await box.run(await box.task("touch api/a NOTES"));
    expect(leftOut).toMatchObject([{ path: "NOTES" }]);
    rmSync(`${leftOut[0].folder}/NOTES`);
    await box.call("task.delete", { id });
    expect(existsSync(box.path("api/a"))).toBe(true);
  });
});

describe("the automatic commit", () => {
  test("leaves out secrets, large files and packages, staged or not, until a person includes one", async () => {
    const box = await TaskSandbox.create();
    const large = "truncate -s 51M big.bin; mkdir -p pkg/out; touch pkg/a.js; truncate -s 30M pkg/out/a pkg/out/b";
    const id = await box.task(`${NEW_KEY} deploy.pem; git add deploy.pem; ${large}; ${PACKAGES}`);
    expect((await runAll(box)).ok).toBe(false);
    const task = await box.show(id);
    expect(box.files(task.branch)).toEqual(["README.md", "pkg/a.js"]);
    expect(box.git(task.worktrees[0].path, "diff", "--cached", "--name-only")).toBe("");
    const rest = { "big.bin": "large", "pkg/out/": "large", "node_modules/": "dependencies", ".venv/": "dependencies" };
    expect(reasons(task)).toEqual({ "deploy.pem": "secret", ...rest });
    expect((await box.cli(["task", "diff", id])).stdout).toContain(`auwai task include ${id} api:`);

    const typo = await box.refusal("task.include", { id, files: ["api:deploy.pem", "api:nope"] });
    expect([typo.code, await box.changed(id)]).toEqual(["not_found", ["api:pkg/a.js"]]);
    expect(reasons(await box.json(["task", "include", id, "api:deploy.pem"]))).toEqual(rest);
    await box.call("task.complete", { id });
    await box.call("task.merge", { id });
    expect(box.files("main")).toEqual(["README.md", "deploy.pem", "pkg/a.js"]);
    expect((await box.call("task.clean", {})).kept).toEqual([{ id, holds: ["api has big.bin, pkg/out/a, pkg/out/b"] }]);
  });

  test("lets a task with only packages left out complete, and be cleaned", async () => {
    const box = await TaskSandbox.create();
    const id = await box.task(`touch a; ${PACKAGES}`);
    expect((await runAll(box)).ok).toBe(true);
    await box.call("task.merge", { id });
    expect([box.files("main"), (await box.call("task.clean", {})).kept]).toEqual([["README.md", "a"], []]);
  });

  test("takes packages that the repository keeps, fixtures, and what was only moved", async () => {
    const box = await TaskSandbox.create({ api: { "node_modules/kept.js": "" } });
    const first = await box.task(`${NEW_KEY} old.pem; truncate -s 51M old.bin`);
    await box.run(first);
    await box.call("task.include", { id: first, files: ["api:old.pem", "api:old.bin"] });
    await box.call("task.complete", { id: first });
    const script = `mkdir -p test/node_modules; touch test/node_modules/a.js node_modules/b.js; ${NEW_KEY} test/tls.key; mv old.bin new.bin; mv old.pem new.pem`;
    const { id, leftOut } = await box.run(await box.task(script, { dependsOn: [first] }));
    expect([leftOut, (await box.changed(id)).length]).toEqual([[], 5]);
  });

  test("does not let a check that needed a left-out file stand for the merged result", async () => {
    const box = await TaskSandbox.create(undefined, { check: "test ! -e a || test -e a.pem" });
    const id = await box.done(`touch a; ${NEW_KEY} a.pem`);
    expect((await box.refusal("task.merge", { id })).message).toContain("the check fails");
  });
});

test("a model that only wrote beside its repositories has no question, and waits for review", async () => {
  const box = await AgentSandbox.withAgent({}, TWO);
  await box.task("run echo plan > PLAN.md");
  expect(await runAll(box)).toMatchObject({ ok: false, active: [{ reason: "review" }] });
});

test("source in the same folder as a virtual environment is work", async () => {
  const box = await TaskSandbox.create({ api: undefined, web: undefined });
  const make = (folder) => `mkdir -p ${folder}/lib; (cd ${folder}; touch pyvenv.cfg lib/installed.py main.py)`;
  const task = await box.run(await box.task(`${make("api/service")}; ${make("beside")}`));
  expect(await box.changed(task.id)).toEqual(["api:service/main.py", "api:service/pyvenv.cfg"]);
  expect(task.leftOut).toMatchObject([
    { path: "beside/", why: "outside" },
    { path: "service/lib/", why: "dependencies" },
  ]);
});

test("a list of variables is left out only if one of them is a secret", async () => {
  const box = await TaskSandbox.create();
  const task = await box.run(await box.task("cd .; env > env.txt; DB_PWD=hunter2hunter2 env > .env"));
  expect([await box.changed(task.id), task.leftOut]).toMatchObject([
    ["api:env.txt"],
    [{ path: ".env", why: "secret" }],
  ]);
});
