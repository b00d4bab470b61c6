// What belongs at the cursor of a half-typed command line. The answer comes from the commands' own definitions.
import type { Command as Parser } from "commander";
import type { Named, NameKind } from "../../ops/names.ts";
import { type Command, commandIn, narrowed, wordsOf } from "../command.ts";
import { buildProgram, descend } from "../program.ts";
import { fieldsOf } from "../syntax.ts";

export type Wanted = { choices: Named[] } | { names: NameKind; workspace: string | undefined } | "files";

/** By `words:field`. The first that matches holds. */
const VALUES: ReadonlyArray<readonly [RegExp, NameKind | "files" | undefined]> = [
  [/^(?:persona\.create|env\.add):name$/, undefined],
  [/^(?:up|workspace\.(?:init|create|update|add)):repos?$/, "files"],
  [/:(?:path|file|target|batch|workingDirectory|\w+File)$/, "files"],
  [/:workspace$/, "workspace"],
  [/:persona$|^persona\..*:name$/, "persona"],
  [/:env$|^env\..*:name$/, "environment"],
  [/^task\..*:ids?$|:(?:task|parent|dependsOn|removeDependency)$/, "task"],
  [/:repos?$/, "repository"],
  [/:segment$/, "segment"],
  [/^finding\..*:(?:id|supersedes)$/, "finding"],
  [/^decision\..*:(?:id|supersedes)$/, "decision"],
];

/** `before` holds the finished words after the program's name, and `current` the start of the one at the cursor. */
export function wantedAt(commands: readonly Command[], before: readonly string[], current: string): Wanted {
  const called = commandIn(commands, before);
  const { parser, rest } = descend(buildProgram(narrowed(commands, before)), before);
  const { given, open, arguments: positions, flagsEnded } = readWords(parser, rest);

  if (open === undefined && current.startsWith("-") && !flagsEnded) {
    const flags = parser.options.map(({ long = "", description }) => ({ name: long, about: description }));
    return { choices: [...flags, { name: "--help", about: "Print help" }] };
  }
  if (!called || (parser.commands.length > 0 && rest.length === 0)) {
    const children = rest.length === 0 ? parser.commands : [];
    return { choices: children.map((child) => ({ name: child.name(), about: child.description() })) };
  }

  const { positional = [] } = called;
  const repeats = parser.registeredArguments.at(-1)?.variadic;
  const field = open ?? positional[positions.length] ?? (repeats ? positional.at(-1) : undefined) ?? "";
  const choices = fieldsOf(called).fields[field]?.enum;
  if (choices) return { choices: choices.map((name) => ({ name })) };
  const [, kind] = VALUES.find(([pattern]) => pattern.test(`${wordsOf(called).join(".")}:${field}`)) ?? [];
  if (kind === undefined) return { choices: [] };
  const byPosition = positional[0] === "workspace" && positional.length === 1 ? positions[0] : undefined;
  return kind === "files" ? kind : { names: kind, workspace: given.get("workspace") ?? byPosition };
}

interface Words {
  /** The values of flags, by field. */
  given: Map<string, string>;
  /** The field whose flag waits for its value. */
  open: string | undefined;
  arguments: string[];
  flagsEnded: boolean;
}

function readWords(parser: Parser, words: readonly string[]): Words {
  const read: Words = { given: new Map(), open: undefined, arguments: [], flagsEnded: false };
  for (const word of words) {
    if (read.open !== undefined) {
      read.given.set(read.open, word);
      read.open = undefined;
    } else if (read.flagsEnded || !word.startsWith("-")) read.arguments.push(word);
    else if (word === "--") read.flagsEnded = true;
    else read.open = parser.options.find(({ long, required }) => long === word && required)?.attributeName();
  }
  return read;
}
