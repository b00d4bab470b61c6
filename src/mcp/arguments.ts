// From what a model sent to an operation's input.
import * as z from "zod";
import { AuwaiError } from "../base/errors.ts";
import { check, line } from "../base/schemas.ts";
import type { Offer } from "./offer.ts";
import type { Call } from "./tool.ts";

const ownArguments = z.object({ cursor: z.int().min(0).optional(), id: line.optional() });

export function usageOf({ tool, properties, required }: Offer): string {
  const names = Object.keys(properties).map((name) => (required.includes(name) ? `${name} (required)` : name));
  return `${tool.name} takes ${names.join(", ") || "no arguments"}`;
}

/** Refuses an argument that is not offered. The operation checks the values. */
export function readArguments(offer: Offer, sent: Record<string, unknown>): Pick<Call, "input" | "own"> {
  const invalid = (problem: string): AuwaiError => new AuwaiError("usage", problem, usageOf(offer));
  const [input, own]: [Call["input"], Call["input"]] = [{}, {}];
  // Some models fill every argument, with null for those that they do not mean.
  for (const [name, value] of Object.entries(sent).filter(([, each]) => each !== null)) {
    if (!Object.hasOwn(offer.properties, name)) throw invalid(`there is no argument "${name}"`);
    (name in (offer.tool.own ?? {}) ? own : input)[name] = offer.properties[name]?.items ? asList(value) : value;
  }
  return { input, own: check(ownArguments, own, invalid) };
}

/** A list of one often comes without its brackets, and a receipt as a number. */
function asList(value: unknown): unknown[] {
  return [value].flat().map((entry) => (typeof entry === "number" ? String(entry) : entry));
}
