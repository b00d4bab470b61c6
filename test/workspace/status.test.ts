import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.ts";

test("status gives each repository's whole size, and apart from it what the plan's scope holds", async () => {
  const box = new Sandbox();
  await box.workspace({ api: { "a.js": "a\n" }, web: { "b.js": "b\n", "c.js": "c\n" } });
  await box.call("workspace.read", { refs: ["web:b.js"] });
  await box.call("workspace.fullread.plan", { include: ["a.js"] });
  expect((await box.call("workspace.status", {})).repos).toMatchObject([
    { files: 1, chunks: 1, covered: 0, inScope: { files: 1, chunks: 1, covered: 0 } },
    { files: 2, chunks: 2, covered: 1, inScope: { files: 0, chunks: 0, covered: 0 } },
  ]);
  expect((await box.cli(["workspace", "status"])).stdout).toMatch(
    /api +1 file, 1 chunk +\/.*\nweb +2 files, 2 chunks \(0 files in the plan's scope\)/,
  );
});
