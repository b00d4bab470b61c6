import { resolve } from "node:path";
import type { ToolCallUpdate } from "@agentclientprotocol/sdk";
import { canonical, isInside } from "../base/files.ts";
import type { Turn } from "./runtime.ts";

const WRITING_KINDS = ["edit", "delete", "move"];

/**
 * Edits are allowed inside the task's folders, and everything else anywhere, but for leaving the mode in which the
 * agent asks. This guards against slips, not malice: a command can still do whatever its user can.
 */
export function isPermitted(
  { kind, locations }: ToolCallUpdate,
  { cwd, folders }: Pick<Turn, "cwd" | "folders">,
): boolean {
  if (kind === "switch_mode") return false;
  if (!WRITING_KINDS.includes(kind ?? "")) return true;
  return (locations ?? []).every(({ path }) =>
    folders.some((folder) => isInside(canonical(folder), canonical(resolve(cwd, path)))),
  );
}
