import { describe, expect, test } from "vitest";
import { SAVE_CONTEXT, TaskSandbox } from "../../support/tasks.ts";

describe("task diff", () => {
  test("shows the task's own changes across repositories, with uncommitted edits, and stages nothing", async () => {
    const box = await TaskSandbox.create({ api: undefined, web: undefined });
    const input = await box.done("echo input > api/input");
    const script = "echo more >> api/input; mv web/README.md web/ABOUT.md; printf '\\0' > web/logo";
    const { id, worktrees } = await box.run(await box.task(script, { dependsOn: [input] }));
    box.write(`${worktrees[0].path}/né w\nline`, "a\nb\n");

    const { repos } = await box.call("task.diff", { id });
    expect(repos.map(({ files }) => files)).toEqual([
      [
        { path: "input", from: null, added: 1, removed: 0 },
        { path: "né w\nline", from: null, added: 2, removed: 0 },
      ],
      [
        { path: "ABOUT.md", from: "README.md", added: 0, removed: 0 },
        { path: "logo", from: null, added: null, removed: null },
      ],
    ]);
    expect(repos[0].patch).toContain("@@ -1 +1,2 @@\n input\n+more\n");
    expect((await box.cli(["task", "diff", id, "--stat"])).stdout.split("\n")).toEqual([
      "+1 -0   api:input",
      '+2 -0   api:"né w\\nline"',
      "+0 -0   web:ABOUT.md (was README.md)",
      "binary  web:logo",
      "+3 -0   in 4 files",
      "",
    ]);
    expect(box.git(worktrees[0].path, "status", "--porcelain")).toMatch(/^\?\? [^\n]+$/);
  });

  test("leaves out a base that was merged in by hand, and stays the same after merge and clean-up", async () => {
    const box = await TaskSandbox.create();
    const { id, worktrees } = await box.run(await box.task("touch mine"));
    box.commit("api", { theirs: "" });
    box.git(worktrees[0].path, "merge", "--quiet", "--no-edit", "main");
    expect(await box.changed(id)).toEqual(["api:mine"]);
    await box.call("task.complete", { id });
    await box.call("task.merge", { id });
    await box.call("task.clean", {});
    expect(await box.changed(id)).toEqual(["api:mine"]);
  });
});

describe("feedback", () => {
  test("notes, line comments and the failed check all reach the next attempt, and show under the first", async () => {
    const box = await TaskSandbox.create(undefined, { check: "test -e ~/ok || { echo expected $((6 * 7)); exit 1; }" });
    const id = await box.task(`${SAVE_CONTEXT}; printf 'one\\n  t%s\\n' wo > 'a:b'`);
    await box.run(id);
    expect((await box.cli(["task", "comment", id, "api:a:b:2", "Why $(this)?"])).status).toBe(0);
    await box.call("task.reject", { id, notes: "Try again" });
    box.write("ok", "");
    await box.run(id);

    expect(box.read("context")).toMatch(
      /comment on api:a:b:2.*\n> two\n\nWhy \$\(this\)\?.*sent back.*Try again.*The check failed.*expected 42/s,
    );
    expect((await box.call("task.attempts", { id })).attempts).toMatchObject([
      {
        attempt: 1,
        outcome: "review",
        lastCheck: { passed: false },
        feedback: [
          { kind: "comment", place: "api:a:b:2", text: "Why $(this)?" },
          { kind: "rejection", text: "Try again" },
        ],
      },
      { attempt: 2, lastCheck: { passed: true }, feedback: [] },
    ]);
    expect((await box.call("task.start", { id, dryRun: true })).context).not.toContain("The check failed");
  });

  test("a comment must name a line of the task's work, which may be in a file that it deleted", async () => {
    const box = await TaskSandbox.create();
    const id = await box.task("rm README.md; echo 1 > a");
    const refusal = async (place) => (await box.refusal("task.comment", { id, place, text: "Hm" })).message;
    expect(await refusal("api:a:1")).toBe("demo-1 has not started");
    await box.run(id);
    expect(await refusal("a:1")).toBe('"a:1" is not a place');
    expect(await refusal("api:a:0")).toBe('"api:a:0" is not a place');
    expect(await refusal("web:a:1")).toBe('demo has no repository named "web"');
    expect(await refusal("api:../b:1")).toBe("api:../b is not a file in demo-1");
    expect(await refusal("api:a:2")).toBe("api:a has only 1 line in demo-1");
    const { feedback } = await box.call("task.comment", { id, place: "api:README.md:1", text: "Keep this" });
    expect(feedback).toMatchObject([{ quote: "# api", text: "Keep this" }]);
  });
});

test("task conflicts names the tasks that collide with each other or with the base, and touches nothing", async () => {
  const box = await TaskSandbox.create({ api: { long: "1\n2\n3\n4\n5\n6\n7\n", other: "" } });
  const edit = (line, word) => `sed 's/^${line}$/${word}/' long > new; mv new long`;
  const ids = [];
  for (const script of [edit(1, "a"), edit(1, "b"), edit(7, "c"), "true"]) ids.push(await box.task(script));
  const [one, rival, , uncommitted] = await Promise.all(ids.map((id) => box.run(id)));
  await box.call("task.complete", { id: one.id });
  await box.run(await box.task("echo built on it > after", { dependsOn: [one.id] }));
  box.write(`${uncommitted.worktrees[0].path}/other`, "theirs\n");
  box.commit("api", { other: "mine\n" });

  const refs = box.git("api", "for-each-ref");
  expect((await box.call("task.conflicts", {})).conflicts).toEqual([
    { repo: "api", base: "main", task: uncommitted.id, with: null, files: ["other"] },
    { repo: "api", base: "main", task: one.id, with: rival.id, files: ["long"] },
  ]);
  expect(box.git("api", "for-each-ref")).toBe(refs);

  await box.call("task.merge", { id: one.id });
  expect((await box.cli(["task", "conflicts"])).stdout).toBe(
    "demo-2 and the base main  api:long\ndemo-4 and the base main  api:other\n",
  );
});
