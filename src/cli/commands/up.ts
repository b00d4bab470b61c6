import { indent } from "../../base/text.ts";
import { up } from "../../ops/up.ts";
import { lines, paragraphs, table } from "../../printing/layout.ts";
import { printSurvey } from "../../printing/reports.ts";
import { command } from "../command.ts";

export const commands = [
  command({
    operation: up,
    positional: ["repos"],
    examples: ["", "../api ../web --name shop"],
    print({ workspace: { slug }, survey, brief }) {
      const steps = [
        ...brief.next.slice(0, 1).map((next) => ["Read it all:", next]),
        ["Look around:", `auwai workspace search "WORDS" --workspace ${slug}`],
        ["Plan work:", `auwai task create "TITLE" --workspace ${slug}`],
      ];
      return paragraphs(printSurvey(survey), brief.text, lines("# What to do next", indent(table(steps))));
    },
  }),
];
