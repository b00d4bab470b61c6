import { expect, test } from "vitest";
import { GitHubSandbox } from "./sandbox.ts";

const conflicts = (report) => report.conflicts.map(({ id, field }) => `${id} ${field}`);

test("each side's edits stay, and where both edited the local one wins and is reported once", async () => {
  const box = await GitHubSandbox.create();
  const issues = [box.issue(), box.issue(), box.issue()];
  await box.import();
  await box.call("task.update", { id: "demo-1", title: "My title", check: "true" });
  await box.call("task.update", { id: "demo-2", desc: "My text" });
  await box.call("task.update", { id: "demo-3", desc: "Their text" });
  for (const issue of issues) box.github.edit(issue, { body: "Their text" });
  box.github.edit(issues[0], { labels: ["new"], comments: [{ by: "reader", body: "Hello" }] });

  const report = await box.import();
  expect(report.updated).toMatchObject([{ id: "demo-1", fields: ["description", "labels", "comments"] }]);
  expect(conflicts(report)).toEqual(["demo-2 description"]);
  expect(await box.tasks()).toMatchObject([
    { title: "My title", description: "Their text", check: "true", origin: { labels: ["new"] } },
    { description: "My text" },
    { description: "Their text" },
  ]);
  expect(await box.import()).toMatchObject({ conflicts: [], unchanged: 3 });
});

test("links follow GitHub, while dependencies that were added or removed here stay so", async () => {
  const box = await GitHubSandbox.create();
  const [one, two, three, four] = [box.issue(), box.issue(), box.issue(), box.issue()];
  const issue = box.issue({ blockers: [one, two], parent: three });
  await box.import();
  await box.task("Mine");
  await box.call("task.update", { id: "demo-5", dependsOn: ["demo-6"], removeDependency: ["demo-1"] });
  await box.call("task.update", { id: "demo-2", dependsOn: ["demo-1"] });
  // Neither the count of its blockers nor its time changes.
  box.github.edit(issue, { blockers: [one, three], parent: four, updatedAt: issue.updatedAt });
  box.github.edit(one, { blockers: [two] });

  const report = await box.import();
  expect(report.updated).toMatchObject([{ id: "demo-5", fields: ["parent", "dependsOn"] }]);
  expect(report.unlinked).toMatchObject([{ issue: "acme/api#1", reason: "cycle" }]);
  expect(await box.shape()).toEqual([
    "demo-1",
    "demo-2 after demo-1",
    "demo-3",
    "demo-4",
    "demo-5 in demo-4 after demo-3 after demo-6",
    "demo-6",
  ]);
});

test("closing and reopening reach a task, though a closed issue is in no list of open ones", async () => {
  const box = await GitHubSandbox.create();
  const [closed, dropped, deleted] = [box.issue({ updatedAt: "2026-01-02T03:04:05Z" }), box.issue(), box.issue()];
  box.issue();
  await box.import();
  await box.call("task.complete", { id: "demo-4" });
  // Its time is no help in finding it, and still it must not pass for deleted.
  box.github.edit(closed, { state: "closed", reason: "completed", updatedAt: closed.updatedAt });
  box.github.edit(dropped, { state: "closed", reason: "not_planned" });
  box.issue({ state: "closed" });
  box.api.issues = box.api.issues.filter((issue) => issue !== deleted);

  expect(conflicts(await box.import())).toEqual(["demo-2 status", "demo-3 status"]);
  expect((await box.tasks()).map(({ status }) => status)).toEqual([
    "complete",
    "not_started",
    "not_started",
    "complete",
  ]);
  expect(conflicts(await box.import())).toEqual([]);
  expect(box.github.calls).toHaveLength(3);
  box.github.edit(closed, { state: "open", reason: "reopened" });
  await box.import({ label: ["another"] });
  expect((await box.show("demo-1")).status).toBe("not_started");
});

test("a task that was worked on keeps its status and its place", async () => {
  const box = await GitHubSandbox.create({ api: undefined });
  const [issue, other] = [box.issue(), box.issue()];
  await box.import();
  await box.call("persona.create", { name: "writer", command: "echo work > work" });
  await box.run("demo-1", { persona: "writer" });
  box.github.edit(issue, { state: "closed", parent: other });
  box.issue({ parent: issue });

  const report = await box.import();
  expect(conflicts(report)).toEqual(["demo-1 status"]);
  expect(report.unlinked.map(({ detail }) => detail)).toEqual([
    "demo-1 has been worked on, so it cannot move",
    "its branch must be renamed: auwai task update demo-1 --can-decompose",
  ]);
  expect(await box.show("demo-1")).toMatchObject({ status: "paused", reason: "review", parent: null });

  await box.call("task.complete", { id: "demo-1" });
  box.github.edit(issue, { state: "open", parent: undefined, blockers: [other] });
  const later = await box.import();
  expect(conflicts(later)).toEqual(["demo-1 status"]);
  expect(later.unlinked.map(({ reason }) => reason)).toEqual(["progress", "progress"]);
  expect(await box.show("demo-1")).toMatchObject({ status: "complete", dependsOn: [], children: [] });
});

test("a deleted task stays deleted, until --restore", async () => {
  const box = await GitHubSandbox.create();
  box.issue({ blockers: [box.issue({ comments: [{ by: "reader", body: "Hello" }] })] });
  await box.import();
  await box.call("task.delete", { id: "demo-1", force: true });
  expect(await box.import()).toMatchObject({ created: [], skipped: { deleted: 1 } });
  expect(box.details()).not.toContain("1/comments");
  await box.import({ restore: true });
  expect(await box.shape()).toEqual(["demo-2 after demo-3", "demo-3"]);
  expect((await box.show("demo-3")).issueComments).toHaveLength(1);
});

test("two imports at once make each task once", async () => {
  const box = await GitHubSandbox.create();
  box.issue({ parent: box.issue() });
  await Promise.all([box.import(), box.import()]);
  expect(await box.shape()).toEqual(["demo-1", "demo-2 in demo-1"]);
});
