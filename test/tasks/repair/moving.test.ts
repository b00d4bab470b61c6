import { expect, test } from "vitest";
import { TaskSandbox } from "../../support/tasks.ts";

const group = { canDecompose: true };

test("a task moves to another parent with its children, takes on what blocks it, and can become a root", async () => {
  const box = await TaskSandbox.create({});
  const blocker = await box.task("Blocker");
  const home = await box.task("Home", { ...group, dependsOn: [blocker] });
  const id = await box.task("Mover", group);
  const child = await box.task("Child", { parent: id });

  expect(await box.call("task.update", { id, parent: home })).toMatchObject({ parent: home, children: [child] });
  expect((await box.show(child)).blockedBy).toEqual([blocker]);
  expect(await box.call("task.update", { id, parent: "" })).toMatchObject({ parent: null, blockedBy: [] });
});

test("a move that breaks a rule of the graph is refused, and the rest of the edit with it", async () => {
  const box = await TaskSandbox.create({});
  const [leaf, needed] = [await box.task("Leaf"), await box.task("Needed", group)];
  const id = await box.task("Mover", group);
  const child = await box.task("Child", { ...group, parent: id, dependsOn: [needed] });
  let deep = await box.task("Level 1", group);
  for (let level = 2; level <= 7; level++) deep = await box.task(`Level ${level}`, { ...group, parent: deep });

  const refusals = {
    [leaf]: /may not have children/,
    [child]: /its own ancestor/,
    [needed]: /cycle/,
    [deep]: /no deeper than 8/,
  };
  for (const [parent, message] of Object.entries(refusals)) {
    expect((await box.refusal("task.update", { id, parent, title: "Renamed" })).message).toMatch(message);
  }
  expect(await box.show(id)).toMatchObject({ parent: null, title: "Mover" });
});

test("once work has begun below a task, it stays where it is", async () => {
  const box = await TaskSandbox.create();
  const [home, id] = [await box.task("Home", group), await box.task("Mover", group)];
  const child = await box.task("true", { parent: id });
  await box.run(child);
  expect((await box.refusal("task.update", { id, parent: home })).message).toContain("has been worked on");
});

test("an agent cannot move the tasks below it", async () => {
  const box = await TaskSandbox.create();
  const id = await box.task("auwai task create Child && ! auwai task update demo-2 --parent '' 2> ~/refusal", group);
  await box.run(id);
  expect(box.read("refusal")).toContain("an agent cannot pass --parent");
  expect((await box.show("demo-2")).parent).toBe(id);
});
