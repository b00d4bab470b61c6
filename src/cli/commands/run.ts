import { workspaceRun } from "../../ops/run.ts";
import { command } from "../command.ts";
import { printRun, showRunEvent } from "../run-text.ts";

export const commands = [
  command({
    operation: workspaceRun,
    positional: ["workspace"],
    examples: ["shop --concurrency 3", "shop --auto-complete --retries 2"],
    show: showRunEvent,
    print: printRun,
    failed: ({ ok }) => !ok,
  }),
];
