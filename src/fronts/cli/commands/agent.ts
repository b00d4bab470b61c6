import * as ops from "../../../ops/index.ts";
import { table } from "../../text/index.ts";
import { command } from "../command.ts";

const STATUS = { found: "found", no_adapter: "no adapter", missing: "not found" };

export const commands = [
  command({
    operation: ops.agentList,
    examples: [""],
    print: ({ agents }) =>
      table(
        agents.map(({ name, status, version, path }) => [
          name,
          version ?? STATUS[status],
          path ?? `auwai agent install ${name}`,
        ]),
      ),
  }),
  command({
    operation: ops.agentInstall,
    positional: ["name"],
    examples: ["claude-code"],
    print: ({ name, version, path, fetched }) =>
      `${fetched ? "Installed" : "Already installed:"} ${name} ${version}, at ${path}`,
  }),
];
