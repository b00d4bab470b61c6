// The domains say what to do next as calls of operations. A model needs them as calls of its tools.
import { type Advice, givenFields, phrase, type Remedy, type Step } from "../../base/index.ts";
import type { Offer } from "./offer.ts";

/** As the parameters of `tools/call`. */
export interface ToolCall {
  name: string;
  arguments: Record<string, unknown>;
}

/** Operations that have no tool, and the tool that serves instead. */
const STAND_INS: Record<string, string> = {
  "workspace.fullread.verify": "fullread_status",
  "task.logs": "task_show",
  "task.resume": "task_send",
};
/** The server sees to these. */
const IMPLIED = ["workspace", "maxBytes", "maxTokens", "maxLines", "missing", "json"];

/** A call that no offered tool can stand for stays a command line, for a shell or for the user. */
export function phraseFor(offers: readonly Offer[], advice: Advice): string {
  return phrase(advice, (step) => spell(offers, step));
}

/** Those of the remedies that this caller's tools can make. */
export function toolCallsFor(offers: readonly Offer[], remedies: readonly Remedy[]): ToolCall[] {
  return remedies.flatMap(({ operation, input }) => {
    const offer = offers.find(({ tool }) => tool.operation.name === operation);
    return (offer && toolCall(offer, input)) ?? [];
  });
}

function spell(offers: readonly Offer[], { operation, input, blanks }: Step): string | undefined {
  if (operation === undefined) {
    const fields = Object.entries(givenFields(input));
    if (!offers.some(({ properties }) => fields.every(([name]) => name in properties))) return undefined;
    return fields.map(([name, value]) => `"${name}"${value === true ? "" : `: ${JSON.stringify(value)}`}`).join(", ");
  }
  const offer = offers.find(({ tool }) => tool.operation.name === operation || tool.name === STAND_INS[operation]);
  const call = offer && toolCall(offer, { ...input, ...blanks });
  if (!call) return undefined;
  for (const name of offer.required) call.arguments[name] ??= name.toUpperCase();
  return Object.keys(call.arguments).length > 0 ? `${call.name} ${JSON.stringify(call.arguments)}` : call.name;
}

function toolCall({ tool, properties }: Offer, input: Remedy["input"]): ToolCall | undefined {
  const fields = Object.entries(givenFields(input)).filter(([name]) => name in properties || !IMPLIED.includes(name));
  if (!fields.every(([name]) => name in properties)) return undefined;
  return { name: tool.name, arguments: Object.fromEntries(fields) };
}
