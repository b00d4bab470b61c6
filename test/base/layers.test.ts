import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { PROJECT, Sandbox } from "../support/sandbox.ts";

test.each([
  ["base/a.ts", 'import { b } from "../ops/b.ts";', 1],
  ["tasks/a.ts", 'import type { B } from "../search/b.ts";', 1],
  ["repo/a.ts", 'await import("../cli/b.ts");', 1],
  ["unlisted/a.ts", "", 1],
  ["../web/a.tsx", 'import { b } from "../src/ops/b.ts";', 1],
  ["../web/a.tsx", 'import type { B } from "../src/tasks/b.ts";', 1],
  ["../web/a.tsx", 'import type { B } from "../src/ops/b.ts";\nimport { c } from "./c.ts";', 0],
  ["ops/a.ts", 'import { b } from "../base/b.ts";\nimport { c } from "./c.ts";', 0],
])("the layer check on %s with %j exits with %i", (path, source, status) => {
  const box = new Sandbox();
  box.write("src/fronts/library/index.ts", "");
  box.write(`src/${path}`, source);
  expect(spawnSync(process.execPath, [`${PROJECT}/scripts/check-layers.mjs`, box.path("src")]).status).toBe(status);
});
