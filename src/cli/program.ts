import { Command as Parser } from "commander";
import { packageVersion } from "../base/package.ts";
import { type Command, wordsOf } from "./command.ts";
import { GROUP_SUMMARIES, isAloneVerb } from "./groups.ts";
import { declareSyntax } from "./syntax.ts";

export type Dispatch = (command: Command, input: Record<string, unknown>, json: boolean) => Promise<void>;

/** The tree of parsers for `commands`. It throws instead of exiting, and prints only help and the version. */
export function buildProgram(commands: readonly Command[], dispatch: Dispatch): Parser {
  const program = new Parser("auwai")
    .description(
      "Let coding agents read your repositories in full, keep what they learn, and work through a graph of tasks.",
    )
    .version(packageVersion(), "--version", "Print the version")
    .helpOption("-h, --help", "Print help")
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} });

  for (const command of commands) {
    const words = wordsOf(command);
    const leaf = words.reduce(childNamed, program).description(command.operation.summary);
    const inputOf = declareSyntax(leaf, command);
    leaf.addHelpText(
      "after",
      `\nExamples:\n${examplesOf(command)
        .map((example) => `  ${example}`)
        .join("\n")}`,
    );
    leaf.action(() => dispatch(command, inputOf(), leaf.opts().json === true));
  }
  return program;
}

export function examplesOf(command: Command): string[] {
  return command.examples.map((example) => ["auwai", ...wordsOf(command), example].join(" ").trim());
}

function childNamed(parent: Parser, word: string): Parser {
  const existing = parent.commands.find((child) => child.name() === word);
  if (existing) return existing;
  const child = parent.command(word).description(GROUP_SUMMARIES[word] ?? "");
  return !parent.parent && isAloneVerb(word)
    ? child.helpGroup("For the repository that you are in, with a ledger of its own:")
    : child;
}
