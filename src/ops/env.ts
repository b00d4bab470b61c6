import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { sessionsIn, stopEnvironment, vacateEnvironment } from "../attempts/vacating.ts";
import { AuwaiError } from "../base/errors.ts";
import { list, quantity, simpleName, variableNames, verbatim } from "../base/schemas.ts";
import { tryEnvironment } from "../doctor/environments.ts";
import { environmentsOf } from "../environments/catalog.ts";
import { defineEnvironment, type EnvironmentDefinition, type Settings } from "../environments/definition.ts";
import { containerName } from "../environments/docker.ts";
import { type Context, operation } from "./operation.ts";

const KINDS = ["local", "docker", "ssh"] as const;

const named = z.strictObject({ name: simpleName.describe("The environment's name") });
const force = z.boolean().optional().describe("Also when work there cannot be fetched; it is left where it is");
/** It becomes an argument of docker or ssh. */
const word = z
  .string()
  .trim()
  .max(1000)
  .regex(/^(?!-)[^\s\p{Cc}]*$/u, "may not start with a dash or hold a space");

const settings = z.strictObject({
  image: word.optional().describe("Docker: the image, which needs git, a shell and Node"),
  memory: word
    .regex(/^(?:\d+(?:\.\d+)?[kmgt]i?b?)?$/i, "must be a size such as 512m or 4g")
    .optional()
    .describe("Docker: the container's memory, such as 4g"),
  cpus: quantity("must be a number such as 1.5", Number).optional().describe("Docker: how many CPUs it may use"),
  network: word.optional().describe("Docker: its network, such as none"),
  host: word.optional().describe("SSH: the host, or its name in your ssh config"),
  user: word.optional().describe("SSH: the user"),
  sshPort: z.int().min(0).max(65_535).optional().describe("SSH: the port"),
  identityFile: verbatim.optional().describe("SSH: the private key's file"),
  sshOption: list(
    z
      .string()
      .trim()
      .regex(/^(?:[a-z]\w*\s*[= ][^\p{Cc}]+)?$/iu, "must be KEY=VALUE"),
  )
    .optional()
    .describe("SSH: one more option, as KEY=VALUE"),
  variable: variableNames.optional().describe("The name of a variable to pass in; no other is"),
  folder: verbatim.optional().describe("Where clones are kept there; by default ~/.local/share/auwai-runner"),
  maxAgents: z.int().min(0).optional().describe("How many agents workspace run has there at once"),
});

function flagOf(setting: string): string {
  const field = { sshOptions: "sshOption", variables: "variable" }[setting] ?? setting;
  return `--${field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** Empty text and 0 unset a setting. */
function settingsIn({ cwd, env }: Context, input: z.output<typeof settings>): Settings {
  const { sshOption, variable, identityFile, ...rest } = input;
  const key = identityFile && resolve(cwd, identityFile.replace(/^~(?=\/)/, env.HOME ?? "~"));
  if (key && !existsSync(key))
    throw new AuwaiError("not_found", `there is no file ${key}`, "give the private key's path");
  const all = { ...rest, identityFile: key, sshOptions: sshOption?.filter(Boolean), variables: variable };
  return Object.fromEntries(
    Object.entries(all).flatMap(([field, value]) => (value === undefined ? [] : [[field, value || null]])),
  );
}

export const envAdd = operation({
  name: "env.add",
  summary: "Name a place where agents run",
  input: named.extend({
    local: z.boolean().optional().describe("On this machine"),
    docker: z.boolean().optional().describe("In a container"),
    ssh: z.boolean().optional().describe("On a machine that ssh reaches"),
    ...settings.shape,
  }),
  async run(context, { name, local, docker, ssh, ...input }) {
    const [kind, ...others] = KINDS.filter((each) => ({ local, docker, ssh })[each]);
    if (!kind || others.length > 0)
      throw new AuwaiError("usage", "say which one kind of environment it is", "pass --local, --docker or --ssh");
    const environments = environmentsOf(context);
    if (kind !== "local" && environments.has(name) && environments.get(name).kind === "local")
      throw new AuwaiError("refused", `the environment ${name} already exists`, "choose another name");
    const environment = defineEnvironment(name, kind, settingsIn(context, input), flagOf);
    environments.create(environment);
    return environment;
  },
});

export const envUpdate = operation({
  name: "env.update",
  summary: "Change an environment; empty text or 0 unsets a setting, and a list replaces the old one",
  input: named.extend({ ...settings.shape, force }),
  async run(context, { name: typed, force = false, ...input }) {
    const changes = settingsIn(context, input);
    const changed = ({ name, kind, ...current }: EnvironmentDefinition): EnvironmentDefinition =>
      defineEnvironment(name, kind, { ...current, ...changes }, flagOf);
    const before = environmentsOf(context).get(typed);
    // A new address may lead to the same machine, but a new container or folder starts empty.
    const placeOf = (each: EnvironmentDefinition): string =>
      [each.kind === "docker" && containerName(context, each), each.kind !== "local" && each.folder].join();
    if (placeOf(changed(before)) !== placeOf(before)) await vacateEnvironment(context, before, force);
    return environmentsOf(context).edit(typed, changed);
  },
});

export const envList = operation({
  name: "env.list",
  summary: "List environments",
  input: z.strictObject({}),
  run: async (context) => ({ environments: environmentsOf(context).all() }),
});

export const envShow = operation({
  name: "env.show",
  summary: "Show an environment's settings, and the sessions in it",
  input: named,
  async run(context, { name }) {
    const environment = environmentsOf(context).get(name);
    return {
      ...environment,
      container: environment.kind === "docker" ? containerName(context, environment) : null,
      sessions: (await sessionsIn(context, environment.name)).map(({ session }) => session.id),
    };
  },
});

export const envCheck = operation({
  name: "env.check",
  summary: "Try an environment, and name what it lacks; exit status 1 if tasks cannot run there",
  input: named,
  async run(context, { name }) {
    const environment = environmentsOf(context).get(name);
    const checks = await tryEnvironment(context, environment);
    return { name: environment.name, ok: checks.every(({ status }) => status !== "problem"), checks };
  },
});

export const envStop = operation({
  name: "env.stop",
  summary: "Stop an environment's agents, fetch their work, and stop its container",
  input: named,
  async run(context, { name }) {
    const environment = environmentsOf(context).get(name);
    return { name: environment.name, stopped: await stopEnvironment(context, environment) };
  },
});

export const envRemove = operation({
  name: "env.remove",
  summary: "Fetch what an environment holds, remove its clones and its container, and forget it",
  input: named.extend({ force }),
  async run(context, { name, force = false }) {
    await vacateEnvironment(context, environmentsOf(context).get(name), force);
    return environmentsOf(context).remove(name);
  },
});
