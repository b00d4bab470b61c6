import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.ts";

test("personas are created, edited, shown and deleted", async () => {
  const box = new Sandbox();
  const names = async () => (await box.call("persona.list", {})).personas.map(({ name }) => name);
  const builtIn = await names();
  await box.call("persona.create", { name: "Tester", command: "make test", prompt: "Test first." });
  expect((await box.refusal("persona.create", { name: "tester" })).message).toContain("already exists");
  expect((await box.refusal("persona.edit", { name: "tester", command: "" })).hint).toContain("--command");

  await box.call("persona.edit", { name: "tester", runtime: "claude-code", command: "" });
  expect(await box.call("persona.show", { name: "TESTER" })).toMatchObject({
    name: "Tester",
    runtime: "claude-code",
    command: null,
    prompt: "Test first.",
  });
  expect(await names()).toEqual([...builtIn, "Tester"]);
  await box.call("persona.delete", { name: "tester" });
  expect(await names()).toEqual(builtIn);
});

test("a built-in persona can be edited, and deleting it brings the original back", async () => {
  const box = new Sandbox();
  const original = await box.call("persona.show", { name: "engineer" });
  expect(await box.call("persona.edit", { name: "engineer", model: "small" })).toEqual({ ...original, model: "small" });
  await box.call("persona.delete", { name: "engineer" });
  expect(await box.call("persona.show", { name: "engineer" })).toEqual(original);
  expect((await box.refusal("persona.delete", { name: "engineer" })).message).toContain("built in");
});

test("environments are added, listed and removed", async () => {
  const box = new Sandbox();
  expect((await box.refusal("env.add", { name: "laptop" })).hint).toBe("auwai env add laptop --local");
  await box.call("env.add", { name: "laptop", local: true });
  expect((await box.cli(["env", "list"])).stdout).toBe("local   local\nlaptop  local\n");
  await box.call("env.remove", { name: "laptop" });
  expect((await box.refusal("env.remove", { name: "laptop" })).code).toBe("not_found");
});
