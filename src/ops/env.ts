import * as z from "zod";
import { AuwaiError } from "../base/errors.ts";
import { simpleName } from "../base/schemas.ts";
import { type EnvironmentDefinition, environmentsOf } from "../environments/catalog.ts";
import { operation } from "./operation.ts";

const name = simpleName.describe("The environment's name");

export const envAdd = operation({
  name: "env.add",
  summary: "Name a place where agents run",
  input: z.strictObject({ name, local: z.boolean().optional().describe("On this machine") }),
  async run(context, input) {
    if (!input.local)
      throw new AuwaiError("usage", "say which kind of environment it is", `auwai env add ${input.name} --local`);
    const environment: EnvironmentDefinition = { name: input.name, kind: "local" };
    environmentsOf(context).create(environment);
    return environment;
  },
});

export const envList = operation({
  name: "env.list",
  summary: "List environments",
  input: z.strictObject({}),
  run: async (context) => ({ environments: environmentsOf(context).all() }),
});

export const envRemove = operation({
  name: "env.remove",
  summary: "Forget an environment",
  input: z.strictObject({ name }),
  run: async (context, input) => environmentsOf(context).remove(input.name),
});
