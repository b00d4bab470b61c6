import { once } from "node:events";
import { expect, test } from "vitest";
import { finished } from "../../support/sandbox.ts";
import { TaskSandbox } from "../../support/tasks.ts";

async function builtOnBadWork(script = "echo bad > bad") {
  const box = await TaskSandbox.create();
  const input = await box.done(script);
  return { box, input, id: await box.done("echo b > b", { dependsOn: [input] }) };
}

test("a retry that amends its commit still takes the rejected work out of its dependents", async () => {
  const { box, input, id } = await builtOnBadWork(
    "if [ -e bad ]; then git rm -q bad; git -c user.name=a -c user.email=a@example.invalid commit -q --amend -m good; else touch bad good; fi",
  );
  await box.call("task.reject", { id: input });
  await box.finish(input);
  expect(await box.changed(input)).toEqual(["api:good"]);
  await box.call("task.complete", { id });
  await box.call("task.merge", { id });
  expect(box.files("main")).toEqual(["README.md", "b", "good"]);
});

test.each([
  ["deleted", (box, input) => box.call("task.delete", { id: input, force: true })],
  ["unlinked", (box, input, id) => box.call("task.update", { id, removeDependency: [input] })],
])("the work of an input that was rejected and %s lands only by force", async (_, detach) => {
  const { box, input, id } = await builtOnBadWork();
  await box.call("task.reject", { id: input });
  await detach(box, input, id);
  expect((await box.refusal("task.merge", { id })).message).toContain("in api, a rejected version of demo-1");
  expect(box.files("main")).toEqual(["README.md"]);
  await box.call("task.merge", { id, force: true });
  expect(box.files("main")).toEqual(["README.md", "b", "bad"]);
});

test("a child does not land the work of a rejected parent, until that is approved", async () => {
  const box = await TaskSandbox.create();
  const parent = await box.task("touch plan", { canDecompose: true });
  await box.run(parent);
  await box.call("task.reject", { id: parent });
  const child = await box.done("touch part", { parent });
  expect((await box.refusal("task.merge", { id: child })).message).toContain("work of demo-1, which was rejected");
  await box.call("task.complete", { id: parent });
  await box.call("task.merge", { id: parent });
  expect(box.files("main")).toEqual(["README.md", "part", "plan"]);
});

test("a commit that the user took off the base does not come back with a task", async () => {
  const box = await TaskSandbox.create();
  box.commit("api", { oops: "a key" });
  const id = await box.done("touch x");
  box.git("api", "reset", "--quiet", "--hard", "HEAD~");
  expect((await box.refusal("task.merge", { id })).message).toContain("commits that main had when demo-1 began");
});

test("resolving after a squash does not bring back what the user reverted", async () => {
  const { box, input, id } = await builtOnBadWork();
  await box.call("task.merge", { id: input, squash: true });
  box.git("api", "revert", "--no-edit", "HEAD");
  box.commit("api", { b: "the user's\n" });
  await box.call("task.reject", { id });
  await box.call("task.update", { id, title: "grep -c '^<<<<<<<' b; echo both > b" });
  expect((await box.run(id, { resolve: true })).lastAttempt.summary).toBe("1");
  await box.call("task.complete", { id });
  await box.call("task.merge", { id });
  expect([box.files("main"), box.read("api/b")]).toEqual([["README.md", "b"], "both\n"]);
});

test("a complete task takes no new input, and edits made after its approval are pointed out", async () => {
  const box = await TaskSandbox.create();
  const id = await box.done("touch a");
  expect((await box.refusal("task.update", { id, dependsOn: [await box.task("Other")] })).hint).toContain(
    "task reject",
  );
  box.write(`${(await box.show(id)).worktrees[0].path}/late`, "");
  await box.call("task.complete", { id });
  await box.call("task.merge", { id });
  expect(box.warnings).toEqual(
    Array(2).fill(expect.stringContaining("edits to late in api came after demo-1 was approved")),
  );
  expect(box.files("main")).toEqual(["README.md", "a"]);
});

test("a task is never merged into only those of its repositories that are left", async () => {
  const box = await TaskSandbox.create({ api: undefined, web: undefined });
  const id = await box.done("touch api/a web/b");
  expect((await box.refusal("workspace.remove", { repos: ["web"] })).message).toContain("in use by demo-1");
  const manifest = JSON.parse(box.read("ws/.auwai/workspace/manifest.json"));
  box.write("ws/.auwai/workspace/manifest.json", JSON.stringify({ ...manifest, repos: manifest.repos.slice(0, 1) }));
  expect((await box.refusal("task.merge", { id })).message).toContain(
    "work in web, which is no longer in the workspace",
  );
});

test("a rejection outdates what is not merged yet, and the runner waits for that to be approved again", async () => {
  const { box, input, id } = await builtOnBadWork("echo try >> tries");
  await box.call("task.merge", { id });
  const later = await box.done("touch c", { dependsOn: [id] });
  await box.call("task.reject", { id: input });
  expect(await box.show(id)).toMatchObject({ outdatedBy: [], mergedAt: expect.any(String) });
  await box.finish(input);

  const runner = box.spawn(["workspace", "run", "--json"]);
  const result = finished(runner);
  await once(runner.stdout, "readable");
  await box.call("task.complete", { id: later });
  const events = (await result).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events[0]).toMatchObject({ id: later, problem: { message: "it holds rejected work of demo-1" } });
  expect(events.at(-1)).toMatchObject({ type: "end", ok: true });
});
