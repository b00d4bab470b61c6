// Personas: which agent runs a task, and with what standing instructions.
import { AuwaiError } from "../base/errors.ts";
import type { Host } from "../base/host.ts";
import { PROFILE_NAMES } from "../runtimes/profiles.ts";
import { Definitions } from "../workspace/definitions.ts";

/** A protocol, or the profile of a known ACP agent. */
export const RUNTIMES = ["command", "acp", ...PROFILE_NAMES] as const;

export interface Persona {
  name: string;
  description: string;
  runtime: (typeof RUNTIMES)[number];
  /** A shell line. Without one, `acp` means the first known agent that is installed. */
  command: string | null;
  model: string | null;
  prompt: string;
}

export const DEFAULT_PERSONA = "engineer";

export function newPersona(fields: Pick<Persona, "name"> & Partial<Persona>): Persona {
  const {
    name,
    description = "",
    command = null,
    runtime = command ? "command" : "acp",
    model = null,
    prompt = "",
  } = fields;
  if (runtime === "command" && command === null) {
    throw new AuwaiError("usage", "the command runtime needs a program to run", "add --command 'SHELL LINE'");
  }
  if (runtime === "command" && model !== null) {
    throw new AuwaiError(
      "usage",
      "the command runtime cannot choose a model",
      "name the model in the shell line, and pass --model ''",
    );
  }
  return { name, description, runtime, command, model, prompt };
}

const BUILT_IN = [
  newPersona({
    name: DEFAULT_PERSONA,
    description: "Implements the task, with tests",
    prompt:
      "You are a careful software engineer. Read the code around your task before you change it, follow its conventions, and run the tests that bear on your change. End by saying briefly what you changed and what you left.",
  }),
  newPersona({
    name: "senior-reviewer",
    description: "Examines the work so far, and mends it",
    prompt:
      "You are a senior reviewer. Examine the work on this branch against the task: correctness first, then error handling, tests and clarity. Mend what is wrong. End by saying briefly what you found and what you changed.",
  }),
];

export function personasOf(host: Host): Definitions<Persona> {
  return new Definitions(host, {
    table: "personas",
    noun: "persona",
    builtIn: BUILT_IN,
    createCommand: (name) => `auwai persona create ${name}`,
  });
}
