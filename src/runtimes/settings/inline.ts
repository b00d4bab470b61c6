import type * as z from "zod";
import { AuwaiError } from "../../base/errors.ts";
import type { Variables } from "../../base/host.ts";

/** The settings that the user already gives an agent as JSON in a variable. Auwai's are added to them. */
export function inlineSettings<Schema extends z.ZodType>(
  env: Variables,
  name: string,
  schema: Schema,
): z.output<Schema> {
  try {
    return schema.parse(JSON.parse(env[name] || "{}"));
  } catch (cause) {
    const hint = "correct it, or unset it and keep them in the agent's own file";
    throw new AuwaiError("invalid", `${name} does not hold the agent's settings as plain JSON`, hint, { cause });
  }
}
