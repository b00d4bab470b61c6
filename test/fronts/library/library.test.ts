import { expect, test } from "vitest";
import { Sandbox } from "../../support/sandbox.ts";

test("each call lets the event loop turn, which is when closed databases give back their files", async () => {
  const box = new Sandbox();
  let hasTurned = false;
  setImmediate(() => {
    hasTurned = true;
  });
  await box.call("workspace.list", {});
  expect(hasTurned).toBe(true);
});
