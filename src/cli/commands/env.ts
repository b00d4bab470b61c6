import * as ops from "../../ops/env.ts";
import { table } from "../../printing/layout.ts";
import { command } from "../command.ts";

export const commands = [
  command({
    operation: ops.envAdd,
    positional: ["name"],
    examples: ["laptop --local"],
    print: ({ name, kind }) => `Added the ${kind} environment ${name}.`,
  }),
  command({
    operation: ops.envList,
    examples: [""],
    print: ({ environments }) => table(environments.map(({ name, kind }) => [name, kind])),
  }),
  command({
    operation: ops.envRemove,
    positional: ["name"],
    examples: ["laptop"],
    print: ({ name }) => `Removed the environment ${name}.`,
  }),
];
