import { shellWord } from "../../base/text.ts";
import { demo } from "../../ops/demo.ts";
import { lines, paragraphs, table } from "../../printing/layout.ts";
import { printTree } from "../../printing/task-text.ts";
import { command } from "../command.ts";

export const commands = [
  command({
    operation: demo,
    examples: [""],
    print: ({ folder, home, steps, tasks, brief }) =>
      paragraphs(
        lines(
          "In this demo the persona is a script, not a model, and the findings were written beforehand.",
          "The rest is real: the index, the ledger, the supervisors, the worktrees, the checks and the merges.",
        ),
        table(steps.map((step, at) => [`${at + 1}.`, step])),
        lines("# Tasks", printTree(tasks)),
        brief.text,
        lines(
          `All of it is in ${folder}, which you can delete. To look around:`,
          `  export AUWAI_HOME=${shellWord(home)}`,
          `  auwai task attempts ${tasks[1]?.id}`,
        ),
      ),
  }),
];
