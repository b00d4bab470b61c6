import { expect, test } from "vitest";
import { TaskSandbox } from "../support/tasks.ts";
import { shows, visit } from "./browser.ts";

const KINDS = [
  {
    kind: "finding",
    typed: { Details: "It is a constant", Category: "bug" },
    stored: { content: "It is a constant", category: "bug" },
    close: "Resolve",
    closed: "Resolved",
  },
  {
    kind: "decision",
    typed: { Why: "It is short", Alternatives: "An hour\nA day" },
    stored: { rationale: "It is short", alternatives: ["An hour", "A day"] },
    close: "Withdraw",
    closed: "Withdrawn",
  },
];

test.for(KINDS)("a $kind is recorded, superseded without typing it again, and closed", async (words) => {
  const { kind, typed, stored, close, closed } = words;
  const box = await TaskSandbox.create({ api: { "a.txt": "one\ntwo\nthree\n" } });
  const { page, button, submit } = await visit(box, `/w/demo/${kind}s`);
  const current = async () => (await box.call(`${kind}.list`, {}))[`${kind}s`];
  const choose = async (item: string) => {
    await button(`Actions for ${(await current())[0].id}`).click();
    await page.getByRole("menuitem", { name: item }).click();
  };

  await button(`New ${kind}`).click();
  await submit("Record", { Title: "First", ...typed, Tags: "auth, time", "Lines that it is about": "api:a.txt:2-3" });
  await choose("Supersede…");
  await submit("Record", { Title: "Second" });
  const refs = [{ repo: "api", path: "a.txt", startLine: 2, endLine: 3 }];
  expect(await current()).toMatchObject([{ title: "Second", ...stored, tags: ["auth", "time"], refs }]);

  await choose(`${close}…`);
  await submit(close, { "Why does it no longer hold?": "Gone" });
  await page.getByLabel("Show").selectOption("Closed");
  await shows(page.getByRole("main"), new RegExp(`Second.*Gone.*${closed}.*First.*Superseded by`, "s"));
});

test("a task's note leads to its changes, and shows when that work is rejected and then thrown away", async () => {
  const box = await TaskSandbox.create();
  const { id } = await box.run(await box.task("echo one > new.txt; auwai finding post Added --ref api:new.txt"));
  const { page } = await visit(box, "/w/demo/findings");
  const link = page.getByRole("link", { name: `api:new.txt:1 on the branch of ${id}` });
  expect(await link.getAttribute("href")).toBe(`/w/demo/tasks/${id}/changes`);
  await box.call("task.reject", { id });
  await shows(page.getByRole("main"), /Added.*From rejected work/s);
  await box.call("task.delete", { id, force: true });
  await page.getByLabel("Show").selectOption("Closed");
  await shows(page.getByRole("main"), /Added.*Discarded with the work of demo-1/s);
});
