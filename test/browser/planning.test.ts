// The board, the graph and the task form.
import { expect, test } from "vitest";
import { TaskSandbox } from "../support/tasks.ts";
import { drag, expectAccessible, shows, visit } from "./browser.ts";

test("a card moves by keyboard too, and a move that is not allowed says why", async () => {
  const box = await TaskSandbox.create();
  const first = await box.task("true", { check: "echo Broken; false" });
  await box.task("Later", { dependsOn: [first] });
  const { page, button, link, submit, toasts } = await visit(box, "/w/demo/board");
  const column = (name: string) => page.getByRole("region", { name, exact: true });
  const carry = async (key: string, steps: string[]) => {
    await page.keyboard.press("Space");
    await page.locator("[data-lifted=true]").waitFor();
    // The library listens for arrows only from its next task on.
    await page.waitForTimeout(100);
    for (const step of steps) {
      await page.keyboard.press(key);
      await expect.poll(() => page.locator("[data-target=true]").getAttribute("aria-label")).toBe(step);
    }
    await page.keyboard.press("Space");
  };

  await drag(page, link("Later"), column("Working"));
  await shows(toasts, `demo-2 is blocked by ${first}`);
  await shows(column("Not started"), /Later\s+Blocked by demo-1/);

  await button(`Move ${first}`).focus();
  await carry("ArrowRight", ["Working"]);
  await shows(column("Paused"), "Needs review");
  await expect.poll(() => page.locator(":focus").getAttribute("aria-label")).toBe(`Move ${first}`);
  await carry("ArrowLeft", ["Working", "Not started"]);
  await shows(toasts, "cannot go back to not started");

  await drag(page, link("true"), column("Complete"));
  await shows(toasts, /the check of demo-1 failed.*Broken/s);
  await button("Approve anyway…").click();
  await submit("Approve anyway");
  await shows(column("Complete"), "true");
  await drag(page, link("true"), column("Failed"));
  await submit("Reject", { "What is wrong?": "Second thoughts" });
  expect(await box.show(first)).toMatchObject({ status: "failed", feedback: [{ text: "Second thoughts" }] });

  await page.getByLabel("Show").selectOption("Blocked");
  await page.reload();
  await shows(page.getByRole("main"), "1 of 2 tasks");
  expect(await page.getByRole("article").count()).toBe(1);
});

test("dependencies are drawn and removed by mouse, and a cycle is refused with its path", async () => {
  const box = await TaskSandbox.create({});
  const [a, b] = [await box.task("A"), await box.task("B")];
  const c = await box.task("C", { dependsOn: [b], canDecompose: true });
  const { page, button, toasts } = await visit(box, "/w/demo/graph");
  const node = (id: string) => page.locator(`.react-flow__node[data-id="${id}"]`);
  const edge = (name: string) => page.getByRole("img", { name }).locator(".graph-link");
  const connect = (from: string, to: string) => drag(page, node(from).locator(".source"), node(to));

  await connect(a, b);
  await expect.poll(() => edge(`${b} depends on ${a}`).getAttribute("marker-end")).toBe("url(#head-critical)");
  await connect(c, a);
  await shows(toasts, `that would make a cycle: ${a} -> ${c} -> ${b} -> ${a}`);

  const child = await box.task("Child", { parent: c });
  const dashes = (name: string) => edge(name).evaluate((path) => getComputedStyle(path).strokeDasharray);
  expect([await dashes(`${child} is a subtask of ${c}`), await dashes(`${c} depends on ${b}`)]).toEqual([
    "3px, 4px",
    "none",
  ]);

  await node(a).click();
  await shows(page.getByRole("complementary"), /Needed by\s+B/);
  await page.getByLabel("Find a task").fill(c);
  await shows(page.getByRole("complementary"), /Depends on\s+B.*Subtasks\s+Child/s);
  await expectAccessible(page);
  await button("Close").click();
  const { x, y, width, height } = await edge(`${b} depends on ${a}`).boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await button(`Remove the dependency of ${b} on ${a}`).click();
  await shows(toasts, "no longer depends");
  expect((await box.show(b)).dependsOn).toEqual([]);
});

test("a half-typed task survives Escape, a reload and a refusal, and an edit saves only what was changed", async () => {
  const box = await TaskSandbox.create({ api: undefined, web: undefined });
  const parent = await box.task("Parent", { canDecompose: true });
  const { page, button, dialog, submit } = await visit(box, "/w/demo/tasks");
  const pick = async (label: string) => {
    await dialog.getByLabel(label, { exact: true }).click();
    await page.getByRole("option", { name: "Parent" }).click();
  };
  await button("New task").click();
  await dialog.getByLabel("Title").fill("Half typed");
  await dialog.getByLabel("api").uncheck();
  await dialog.getByLabel("Can decompose").check();
  await dialog.getByLabel("Persona").selectOption("senior-reviewer");
  await page.keyboard.press("Escape");
  await page.reload();

  await button("New task").click();
  await pick("Parent");
  await pick("Depends on");
  await page.keyboard.press("Escape");
  await button("Create task").click();
  await shows(dialog.getByRole("alert"), "cycle");
  await pick("Depends on");
  await page.keyboard.press("Escape");
  await submit("Create task");
  const made = {
    title: "Half typed",
    parent,
    repos: ["web"],
    canDecompose: true,
    persona: "senior-reviewer",
    dependsOn: [],
  };
  expect(await box.show("demo-2")).toMatchObject(made);

  await button("Actions for demo-2").click();
  await page.getByRole("menuitem", { name: "Edit…" }).click();
  await dialog.getByLabel("Description").fill("Mine");
  await pick("Parent");
  await box.call("task.update", { id: "demo-2", title: "Theirs" });
  await submit("Save");
  expect(await box.show("demo-2")).toMatchObject({ ...made, title: "Theirs", description: "Mine", parent: null });

  await button("Actions for demo-2").click();
  await page.getByRole("menuitem", { name: "Delete…" }).click();
  await submit("Delete");
  expect((await box.call("task.list", {})).tasks).toHaveLength(1);
});

test("a task is given a base in its form, and its page names that and the branch of the checkout", async () => {
  const box = await TaskSandbox.create();
  box.git("api", "branch", "release");
  const { page, button, link, submit } = await visit(box, "/w/demo/board");
  await button("New task").first().click();
  await submit("Create task", { Title: "Backport", "Base branch": "release" });
  await link("Backport").click();
  await shows(page.getByRole("complementary", { name: "Details" }), /api\s*release\s*Your checkout is on main/);
  await expectAccessible(page);
  expect(await box.show("demo-1")).toMatchObject({ base: "release" });
});
