import { expect, test } from "vitest";
import { AgentSandbox } from "../../support/agents.ts";

const ASK = "say Which database should I use?";
const runAll = (box) => box.call("workspace.run", { autoComplete: true });
const needsIn = async (box) => (await box.call("attention", {})).items;

test("a model that changed nothing has a question, and its answer lets the graph go on", async () => {
  const box = await AgentSandbox.withAgent();
  const first = await box.task("write input.txt");
  const id = await box.task(ASK, { dependsOn: [first], check: "touch ~/checked" });
  const next = await box.task("write next.txt", { dependsOn: [id] });
  expect(await runAll(box)).toMatchObject({ ok: false, complete: 1, active: [{ id, reason: "question" }] });
  expect(await needsIn(box)).toMatchObject([{ id, need: "question", summary: "Which database should I use?" }]);
  expect(await box.show(next)).toMatchObject({ status: "not_started" });
  expect((await box.cli(["task", "show", id])).stdout).toContain(`auwai task send ${id}`);

  expect(await box.call("task.send", { id, text: "write schema.sql", wait: true })).toMatchObject({ reason: "review" });
  expect((await runAll(box)).ok).toBe(true);
});

test.each([
  ["run git -c user.name=A -c user.email=a@example.invalid commit --allow-empty -m Nothing", "question"],
  ["write a.txt ; run git add -A && git commit -m One && git revert --no-edit HEAD", "question"],
  ["run rm README.md", "review"],
  ["write a.txt ; run git add -A && git commit -m One", "review"],
])("after %s it pauses with the reason %s", async (script, reason) => {
  const box = await AgentSandbox.withAgent();
  expect(await box.run(await box.task(script))).toMatchObject({ reason });
});

test("notes alone go to a person's review, and leave nothing to merge", async () => {
  const box = await AgentSandbox.withAgent();
  const id = await box.task('tool finding_post {"title": "It is slow"}');
  expect(await runAll(box)).toMatchObject({ ok: false, active: [{ id, reason: "review" }] });
  await box.call("task.complete", { id });
  expect(await needsIn(box)).toEqual([]);
});

test("a child is work, and a command that changes nothing has done its job", async () => {
  const box = await AgentSandbox.withAgent();
  const parent = await box.task('tool task_create {"title": "write a.txt"}', { canDecompose: true });
  expect(await box.run(parent)).toMatchObject({ reason: "review" });
  await box.task("true", { persona: "shell" });
  expect((await runAll(box)).ok).toBe(true);
});

test("in place, the user's own earlier edits are not the agent's work", async () => {
  const box = await AgentSandbox.withAgent();
  box.commit("api", { "old.txt": "" });
  await box.call("workspace.update", { worktrees: false });
  box.write("api/README.md", "Mine\n");
  expect(await box.run(await box.task(ASK))).toMatchObject({ reason: "question" });
  expect(await box.run(await box.task("run rm old.txt"))).toMatchObject({ reason: "review" });
  expect(await box.run(await box.task("run sleep 1 && git commit -am Work"))).toMatchObject({ reason: "review" });
});

test("what a setup rewrote, or packages that the agent installed, are not its work", async () => {
  const box = await AgentSandbox.withAgent();
  await box.call("workspace.update", { setup: "echo updated >> README.md" });
  const id = await box.task(`run mkdir __pycache__ && touch __pycache__/a.pyc ; ${ASK}`);
  expect(await runAll(box)).toMatchObject({ complete: 0, active: [{ id, reason: "question" }] });
  expect(await box.run(id)).toMatchObject({ reason: "question" });
  expect(await box.call("task.send", { id, text: "write README.md", wait: true })).toMatchObject({ reason: "review" });
});

test("a parent's agent cannot complete a child that only asked", async () => {
  const box = await AgentSandbox.withAgent();
  const steps = [
    `tool task_create {"title": "${ASK}"}`,
    ...["start", "wait", "complete"].map((verb) => `tool task_${verb} ${verb === "wait" ? "{}" : '{"id": "demo-2"}'}`),
  ];
  const { id } = await box.run(await box.task(steps.join(" ; "), { canDecompose: true }));
  expect(JSON.stringify(await box.call("task.logs", { id }))).toContain("demo-2 has changed nothing");
  expect(await box.show("demo-2")).toMatchObject({ reason: "question" });
});
