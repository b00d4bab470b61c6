import { wordsOf } from "../../src/fronts/cli/command.ts";
import { isAloneVerb } from "../../src/fronts/cli/commands/index.ts";
import { examplesOf } from "../../src/fronts/cli/help.ts";
import { buildProgram } from "../../src/fronts/cli/program.ts";

const INTRODUCTION = `# Command reference

Generated from the command definitions by \`npm run docs\`.

- Exit status: 0 done, 1 refused or failed, 2 wrong usage.
- Every command takes \`--json\`, and then prints one JSON document, or JSON Lines if it streams. See [Scripting](scripting.md).
- Without \`--workspace\`, Auwai [finds the workspace by itself](workspaces.md#which-workspace-a-command-means).`;

const cell = (text: string) => text.replaceAll("|", "\\|");

/** docs/cli.md */
export function printReference(commands) {
  const program = buildProgram(commands);
  const [alone, others] = [true, false].map((wanted) =>
    commands.filter((command) => isAloneVerb(wordsOf(command)[0]) === wanted),
  );
  const sections = others.map((command) => {
    const words = wordsOf(command);
    const parser = words.reduce((parent, word) => parent.commands.find((child) => child.name() === word), program);
    const rows = [
      ...parser.registeredArguments.map((argument) => [argument.name(), argument.description]),
      ...parser.options.filter(({ long }) => long !== "--json").map(({ flags, description }) => [flags, description]),
    ].map(([name, description]) => `| \`${cell(name)}\` | ${cell(description)} |`);
    return [
      `## ${words.join(" ")}`,
      `${parser.description()}.`,
      `Usage: \`auwai ${words.join(" ")} ${parser.usage()}\``,
      rows.length > 0 && ["| Argument or flag | Meaning |", "| --- | --- |", ...rows].join("\n"),
      ["```sh", ...examplesOf(command), "```"].join("\n"),
    ]
      .filter(Boolean)
      .join("\n\n");
  });
  const verbs = alone.map((command) => `\`auwai ${wordsOf(command).join(" ")}\``).join(", ");
  const ending = `## For one repository\n\nThese take the same arguments as their \`workspace\` forms, less \`--workspace\`, and work on [the repository that you are in](reading.md#one-repository-alone): ${verbs}.`;
  return `${[INTRODUCTION, ...sections, ending].join("\n\n")}\n`;
}
