import * as z from "zod";
import { defined } from "../base/collections.ts";
import { prose, simpleName, verbatim } from "../base/schemas.ts";
import { newPersona, type Persona, personasOf, RUNTIMES } from "../personas/catalog.ts";
import { operation } from "./operation.ts";

const named = z.strictObject({ name: simpleName.describe("The persona's name") });

const definition = named.extend({
  runtime: z
    .enum(RUNTIMES)
    .optional()
    .describe("How the agent is spoken to; by default acp, or command when --command is given"),
  command: verbatim.optional().describe("The shell line that starts the agent"),
  model: prose.optional().describe("The model, as the agent names it"),
  prompt: prose.optional().describe("Standing instructions; they open every task's context"),
  desc: prose.optional().describe("What it is for"),
});

function changesIn({ runtime, command, model, prompt, desc }: z.output<typeof definition>): Partial<Persona> {
  const orUnset = (text: string | undefined): string | null | undefined => (text?.trim() === "" ? null : text);
  return defined({ runtime, prompt, description: desc, command: orUnset(command), model: orUnset(model) });
}

export const personaCreate = operation({
  name: "persona.create",
  summary: "Define an agent that tasks can use",
  input: definition,
  async run(context, input) {
    const persona = newPersona({ ...changesIn(input), name: input.name });
    personasOf(context).create(persona);
    return persona;
  },
});

export const personaEdit = operation({
  name: "persona.edit",
  summary: "Change a persona; empty text unsets its command or model",
  input: definition,
  run: async (context, input) =>
    personasOf(context).edit(input.name, (current) => newPersona({ ...current, ...changesIn(input) })),
});

export const personaList = operation({
  name: "persona.list",
  summary: "List personas",
  input: z.strictObject({}),
  run: async (context) => ({ personas: personasOf(context).all() }),
});

export const personaShow = operation({
  name: "persona.show",
  summary: "Show one persona in full",
  input: named,
  run: async (context, { name }) => personasOf(context).get(name),
});

export const personaDelete = operation({
  name: "persona.delete",
  summary: "Delete a persona, or undo the edits to a built-in one",
  input: named,
  run: async (context, { name }) => personasOf(context).remove(name),
});
