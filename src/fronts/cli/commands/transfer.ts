import { plural, toJsonLine } from "../../../base/index.ts";
import { workspaceExport, workspaceImport } from "../../../ops/index.ts";
import { command } from "../command.ts";

function printCounts({ task = 0, note = 0, delivery = 0, plan = 0 }: Record<string, number>): string {
  const all = [plural(task, "task"), plural(note, "note"), plural(delivery, "delivery", "deliveries")].join(", ");
  return `${all} and ${plan ? "the" : "no"} reading plan`;
}

export const commands = [
  command({
    operation: workspaceExport,
    positional: ["file"],
    examples: ["shop.jsonl --workspace shop", "- --only notes --workspace shop"],
    show: (record: object) => ({ log: toJsonLine(record) }),
    print: (result) =>
      "file" in result ? `Wrote ${printCounts(result.counts)} to ${result.file}` : toJsonLine(result),
  }),
  command({
    operation: workspaceImport,
    positional: ["file"],
    examples: ["shop.jsonl --workspace shop", "shop.jsonl --only coverage --workspace shop"],
    print: ({ workspace, counts }) => `Imported ${printCounts(counts)} into ${workspace}.`,
  }),
];
