// The editor only. What happens inside containers and over SSH is for the environments suite.
import { expect, test } from "vitest";
import { AWAIT_GO, TaskSandbox } from "../support/tasks.ts";
import { expectAccessible, shows, visit } from "./browser.ts";

test("each kind of environment is added and edited with its own settings, and checked, stopped and removed", async () => {
  const box = await TaskSandbox.create();
  const env = { DOCKER_HOST: `unix://${box.path("no.sock")}` };
  const { page, button, dialog, submit, toasts } = await visit(box, "/environments", { env });
  const card = (name: string) => page.getByRole("region", { name, exact: true });
  const choose = async (name: string, item: string) => {
    await button(`Actions for ${name}`).click();
    await page.getByRole("menuitem", { name: item }).click();
  };

  await button("New environment").click();
  await dialog.getByLabel("Kind").selectOption("docker");
  await dialog.getByLabel("Image").fill("typed for another kind");
  await dialog.getByLabel("Kind").selectOption("ssh");
  await expectAccessible(page);
  const lists = { "SSH options": "Compression=yes\nCiphers=aes128-ctr,aes256-ctr", "Variables to pass in": "ONE\nTWO" };
  await submit("Add environment", { Name: "far", Host: "far.invalid", User: "ci", Port: "2222", ...lists });
  await shows(card("far"), "SSH · ci@far.invalid:2222");
  await button("far").click();
  expect(await dialog.getByLabel("SSH options").inputValue()).toBe(lists["SSH options"]);
  await submit("Save", { Port: "", "Variables to pass in": "", "Most agents in a run": "3" });
  expect(await box.call("env.show", { name: "far" })).toMatchObject({
    ...{ kind: "ssh", user: "ci", sshPort: null, variables: [], maxAgents: 3 },
    sshOptions: lists["SSH options"].split("\n"),
  });
  await choose("far", "Remove…");
  await submit("Remove");
  await card("far").waitFor({ state: "detached" });

  await button("New environment").click();
  await dialog.getByLabel("Kind").selectOption("temporal");
  await dialog.getByLabel("Use TLS").selectOption("No");
  await submit("Add environment", {
    Name: "fleet",
    "Temporal's address": "temporal.invalid:7233",
    "A silent worker is lost after": "2m",
  });
  await shows(card("fleet"), "Temporal · auwai at temporal.invalid:7233");
  expect(await box.call("env.show", { name: "fleet" })).toMatchObject({ tls: false, lostAfter: 120 });
  await choose("fleet", "Edit…");
  await dialog.getByLabel("Use TLS").selectOption("");
  await submit("Save");
  expect(await box.call("env.show", { name: "fleet" })).toMatchObject({ tls: null, lostAfter: 120 });

  await button("New environment").click();
  await dialog.getByLabel("Kind").selectOption("docker");
  for (const [label, text] of Object.entries({ Name: "box", Image: "node:22", Memory: "much" }))
    await dialog.getByLabel(label, { exact: true }).fill(text);
  await button("Add environment").click();
  await shows(dialog.getByRole("alert"), /^.*must be a size such as 512m or 4g$/);
  await submit("Add environment", { Memory: "4g", CPUs: "1.5" });
  expect(await box.call("env.show", { name: "box" })).toMatchObject({ image: "node:22", memory: "4g", cpus: 1.5 });
  for (const name of ["box", "local"]) await card(name).getByRole("button", { name: "Check" }).click();
  await shows(card("box"), "Tasks cannot run here");
  await shows(card("local"), "Tasks can run here");

  const { id } = await box.call("task.start", { id: await box.task(AWAIT_GO) });
  await shows(card("local"), "1 agent at work");
  await expectAccessible(page);
  await choose("local", "Stop…");
  await submit("Stop");
  await shows(toasts, "Stopped local, and 1 agent in it");
  expect(await box.show(id)).toMatchObject({ status: "paused", reason: "stopped" });
});
