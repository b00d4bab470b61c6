// The runtime that speaks each protocol.
import { acpRuntime } from "./acp/index.ts";
import { commandRuntime } from "./command.ts";
import type { Agent, Runtime } from "./runtime.ts";

export function runtimeOf({ protocol }: Agent): Runtime {
  return protocol === "acp" ? acpRuntime : commandRuntime;
}
