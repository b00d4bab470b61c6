import * as ops from "../../ops/persona.ts";
import type { Persona } from "../../personas/catalog.ts";
import { command } from "../command.ts";
import { fields, table } from "../layout.ts";

function print({ name, description, runtime, command: shellLine, model, prompt }: Persona): string {
  return fields({
    Persona: name,
    About: description,
    Runtime: runtime,
    Command: shellLine,
    Model: model,
    Prompt: prompt,
  });
}

export const commands = [
  command({
    operation: ops.personaCreate,
    positional: ["name"],
    examples: [
      'tester --runtime claude-code --prompt "Write the failing test first."',
      "formatter --runtime command --command 'npm run format'",
    ],
    print,
  }),
  command({
    operation: ops.personaList,
    examples: [""],
    print: ({ personas }) =>
      table(personas.map((each) => [each.name, each.runtime, each.description || (each.command ?? "")])),
  }),
  command({ operation: ops.personaShow, positional: ["name"], examples: ["engineer"], print }),
  command({ operation: ops.personaEdit, positional: ["name"], examples: ["engineer --model sonnet"], print }),
  command({
    operation: ops.personaDelete,
    positional: ["name"],
    examples: ["formatter"],
    print: ({ name }) => `Deleted the persona ${name}.`,
  }),
];
