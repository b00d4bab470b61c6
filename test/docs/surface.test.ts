import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadCommands } from "../../src/fronts/cli/commands/index.ts";
import { PROJECT } from "../support/sandbox.ts";
import { brokenPromises } from "./compatibility.ts";
import { printSurface } from "./surface.ts";

const read = (path: string) => readFileSync(`${PROJECT}/${path}`, "utf8");
const released = read("test/docs/released-surface.txt");
const current = printSurface(await loadCommands());

test("the public surface is as recorded; npm run docs records a change that is meant", async () => {
  await expect(current).toMatchFileSnapshot("surface.txt");
});

test("all that the last release offered is still there, unless CHANGELOG.md names it in backticks", () => {
  const [, upcoming] = read("CHANGELOG.md").split(/^## /m);
  expect(brokenPromises(released, current, upcoming)).toEqual([]);
});

test.each([
  ["doctor --fix: boolean\n", "", "doctor --fix"],
  ["doctor --fix: boolean", "doctor --fix: boolean, required", "doctor --fix"],
  ["doctor --fix: boolean", "doctor --fix: boolean\ndoctor --how: string, required", "doctor --how"],
  ["brief --max-tokens: integer, default 4000", "brief --max-tokens: integer, default 9", "brief --max-tokens"],
  ["bash | zsh | fish", "bash | zsh", "completion <shell>"],
  ["\nbrief (reader)", "\nbrief (user)", "brief"],
  ["task create $.title: string", "task create $.title: null | string", "task show $.title"],
  ["task create $.title: string", "task create $.title?: string", "task create $.title"],
  ["task_wait ids: string[] (orchestrator)\n", "", "mcp task_wait ids"],
  ["bash | zsh | fish", "bash | zsh | fish | nu", undefined],
  ['AuwaiError.code: "failed"', 'AuwaiError.code: "busy" | "failed"', undefined],
  ["doctor --fix: boolean", "doctor --fix: boolean\ndoctor --how: string", undefined],
])("a change from %j to %j breaks %s", (from, to, name) => {
  const changed = released.replace(from, () => to);
  expect(changed).not.toBe(released);
  const broken = brokenPromises(released, changed, "");
  expect(broken).toEqual(name ? expect.arrayContaining([name]) : []);
  expect(brokenPromises(released, changed, broken.map((each) => `\`${each}\``).join())).toEqual([]);
});
