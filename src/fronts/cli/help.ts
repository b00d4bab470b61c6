// What follows the flags in help.
import { indent } from "../../base/index.ts";
import { lines, paragraphs } from "../text/index.ts";
import { type Command, wordsOf } from "./command.ts";

const FIRST_STEPS = ["auwai demo", "auwai up ../api ../web", 'auwai task create "Expire session tokens" --repo api'];
const GROUP_EXAMPLES = 3;

export function examplesOf(command: Command): string[] {
  return command.examples.map((example) => ["auwai", ...wordsOf(command), example].join(" ").trim());
}

/** For the command or the group at `path`. A group shows the first example of its first commands. */
export function epilogue(commands: readonly Command[], path: readonly string[]): string {
  const within = commands.filter((command) => path.every((word, at) => word === wordsOf(command)[at]));
  const own = within.find((command) => wordsOf(command).length === path.length);
  const firsts = within.slice(0, GROUP_EXAMPLES).flatMap((command) => examplesOf(command).slice(0, 1));
  const examples = own ? examplesOf(own) : path.length > 0 ? firsts : FIRST_STEPS;
  return `\n${paragraphs(
    lines("Examples:", indent(lines(examples))),
    !own && `Each command has its own help: ${["auwai", ...path, "COMMAND --help"].join(" ")}`,
  )}`;
}
