import type { EnvironmentDefinition } from "../../../agents/environments/index.ts";
import { formatDuration } from "../../../base/index.ts";
import * as ops from "../../../ops/index.ts";
import { fields, lines, table } from "../../text/index.ts";
import { command } from "../command.ts";

function placeOf(environment: EnvironmentDefinition): string {
  if (environment.kind === "temporal") return `${environment.address}, queue ${environment.queue}`;
  if (environment.kind !== "ssh") return environment.kind === "docker" ? environment.image : "";
  const { user, host, sshPort } = environment;
  return `${user ? `${user}@` : ""}${host}${sshPort ? `, port ${sshPort}` : ""}`;
}

function print(environment: EnvironmentDefinition & { container?: string | null; sessions?: string[] }): string {
  const { name, kind, maxAgents, container, sessions } = environment;
  return fields({
    Environment: name,
    Kind: kind,
    ...(kind === "docker" && {
      Image: environment.image,
      Container: container,
      Memory: environment.memory,
      CPUs: environment.cpus?.toString(),
      Network: environment.network,
    }),
    ...(kind === "ssh" && {
      Host: placeOf(environment),
      Identity: environment.identityFile,
      Options: lines(environment.sshOptions),
    }),
    ...(kind === "temporal" && {
      Temporal: placeOf(environment),
      Namespace: environment.namespace,
      TLS: lines(
        environment.tls !== null && (environment.tls ? "on" : "off"),
        environment.tlsServerName,
        environment.tlsCa,
        environment.tlsCert,
      ),
      "API key": environment.apiKeyVariable && `in ${environment.apiKeyVariable}`,
      Coordinator: environment.coordinatorUrl,
      "Lost after": formatDuration(environment.lostAfter),
    }),
    Variables: kind !== "local" && (environment.variables.join(", ") || "none"),
    Folder: "folder" in environment && environment.folder,
    Agents: maxAgents !== null && `up to ${maxAgents} in a run`,
    Sessions: sessions?.join(", "),
  });
}

export const commands = [
  command({
    operation: ops.envAdd,
    positional: ["name"],
    examples: [
      "my-docker --docker --image auwai-agents --memory 8g --cpus 4 --variable ANTHROPIC_API_KEY",
      "builder --ssh --host build.example.com --user agent --max-agents 8",
      "pool --temporal --address temporal.example.com:7233 --queue agents",
      "laptop --local",
    ],
    print: ({ name, kind }) =>
      lines(`Added the ${kind} environment ${name}.`, kind !== "local" && `Next: auwai env check ${name}`),
  }),
  command({
    operation: ops.envList,
    examples: [""],
    print: ({ environments }) => table(environments.map((each) => [each.name, each.kind, placeOf(each)])),
  }),
  command({ operation: ops.envShow, positional: ["name"], examples: ["my-docker"], print }),
  command({
    operation: ops.envUpdate,
    positional: ["name"],
    examples: ["my-docker --memory 16g --network none"],
    print,
  }),
  command({
    operation: ops.envCheck,
    positional: ["name"],
    examples: ["my-docker"],
    print: ({ checks }) =>
      table(checks.map(({ status, message, fix }) => [status, lines(message, fix && `fix: ${fix}`)])),
    failed: ({ ok }) => !ok,
  }),
  command({
    operation: ops.envStop,
    positional: ["name"],
    examples: ["my-docker"],
    print: ({ name, stopped }) => `Stopped ${name}${stopped.length > 0 ? `, and in it ${stopped.join(", ")}` : ""}.`,
  }),
  command({
    operation: ops.envRemove,
    positional: ["name"],
    examples: ["laptop"],
    print: ({ name }) => `Removed the environment ${name}.`,
  }),
];
