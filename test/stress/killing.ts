import { once } from "node:events";
import { expect } from "vitest";
import type { Sandbox } from "../support/sandbox.ts";

/** False if the command had fewer steps, and succeeded. */
export async function isKilledAt(step: number, box: Sandbox, args: string[]) {
  const env = { KILL_AT_STEP: String(step), NODE_OPTIONS: `--require "${import.meta.dirname}/kill-at-step.cjs"` };
  const [status, signal] = await once(box.spawn(args, { env }), "exit");
  expect(signal ?? status).toBeOneOf(["SIGKILL", 0]);
  return signal !== null;
}
