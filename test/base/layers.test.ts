import { cruise } from "dependency-cruiser";
import { expect, test } from "vitest";
import configuration from "../../.dependency-cruiser.mjs";
import { Sandbox } from "../support/sandbox.ts";

const FILES = [
  "base/index",
  "base/text",
  "ops/index",
  "reading/search/index",
  "tasks/graph/index",
  "tasks/graph/store",
];

test.each([
  ["src/base/a.ts", 'import { b } from "../ops/index.ts";', ["imports-point-down"]],
  ["src/base/a.ts", 'await import("../ops/index.ts");', ["imports-point-down"]],
  ["src/tasks/merge/a.ts", 'import type { B } from "../../reading/search/index.ts";', ["imports-point-down"]],
  ["src/unlisted/a.ts", 'import { b } from "../base/index.ts";', ["folder-has-a-layer"]],
  ["src/tasks/merge/a.ts", 'import { b } from "../graph/store.ts";', ["through-the-index"]],
  ["src/ops/a.ts", 'import { b } from "../base/text.ts";', ["through-the-index"]],
  ["src/ops/a.ts", 'import type { A } from "./a.ts";', ["no-cycles"]],
  ["web/api/types.ts", 'import type { B } from "../../src/tasks/graph/index.ts";', ["web-knows-only-the-api"]],
  ["web/api/types.ts", 'import type { B } from "../../src/ops/index.ts";', []],
  ["src/base/git/a.ts", 'import { b } from "../text.ts";', []],
  ["src/tasks/merge/a.ts", 'import { b } from "../graph/index.ts";', []],
])("%s with %s breaks %j", async (path, source, broken) => {
  const box = new Sandbox();
  for (const file of FILES) box.write(`src/${file}.ts`, "");
  box.write(path, source);
  const { forbidden, options } = configuration;
  const { output } = await cruise([path], { ...options, baseDir: box.root, validate: true, ruleSet: { forbidden } });
  expect(output.summary.violations.map(({ rule }) => rule.name)).toEqual(broken);
});
