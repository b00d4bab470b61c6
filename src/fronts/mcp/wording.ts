// The domains say what to do next as a command line. A model needs that as a tool call.
import type { Offer } from "./offer.ts";

/** A shell word, without the punctuation of the sentence around it. */
const WORD = String.raw`(?:'[^']*'(?:\\''[^']*')*|[^\s'\x60]*[^\s'\x60,;.)])`;
/** A flag and the word after it; or a task's id or a placeholder, which is how an argument differs from prose. */
const PART = String.raw` --([a-z-]+)( (?!--)${WORD})?| (\S+-\d+|[A-Z_]{2,})\b`;
const COMMAND = `auwai (?<words>(?:workspace )?(?:(?:fullread|task|finding|decision) )?[a-z]+)(?<parts>(?:${PART})*)`;
/** A flag of the command at hand, not of another program's. */
const LONE_FLAG = String.raw`(?<=(?:^|\b(?:pass|add|leave|with|or|and|Raise)|[:;,]) ?)--(?<flag>[a-z-]+)`;

/** Commands that have no tool, and the tool that serves instead. */
const STAND_INS: Record<string, string> = {
  "workspace.fullread.verify": "fullread_status",
  "task.logs": "task_show",
  "task.resume": "task_send",
};
/** The server sees to these. */
const IMPLIED = ["workspace", "maxBytes", "maxTokens", "maxLines", "missing", "json"];

const camel = (flag: string): string => flag.replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
const unquote = (word: string): string => word.replace(/^'(.*)'$/s, "$1").replaceAll("'\\''", "'");

/** A command that no offered tool can stand for is left as it is, for a shell or for the user. */
export function reword(offers: readonly Offer[], text: string): string {
  return text.replace(new RegExp(`${COMMAND}|${LONE_FLAG}`, "g"), (whole, ...rest) => {
    const { words = "", parts = "", flag }: Record<string, string | undefined> = rest.at(-1);
    if (flag) return offers.some(({ properties }) => camel(flag) in properties) ? `"${camel(flag)}"` : whole;
    const name = words.replaceAll(" ", ".");
    const offer = offers.find(({ tool }) => tool.operation.name === name || tool.name === STAND_INS[name]);
    return (offer && asCall(offer, parts)) ?? whole;
  });
}

function asCall({ tool, properties, required }: Offer, parts: string): string | undefined {
  const input: Record<string, unknown> = {};
  let prose = "";
  for (const [, flag, word = "", argument] of parts.matchAll(new RegExp(PART, "g"))) {
    const [name, value] = flag
      ? [camel(flag), unquote(word.trim())]
      : ["id" in properties ? "id" : (required[0] ?? ""), argument ?? ""];
    const type = properties[name]?.type;
    if (type === undefined && !IMPLIED.includes(name)) return undefined;
    if (type === "boolean") [input[name], prose] = [true, word];
    else if (type === "array") input[name] = value.split(",");
    else if (type !== undefined) input[name] = type === "integer" ? Number(value) : value;
  }
  for (const name of required) input[name] ??= name.toUpperCase();
  return `${tool.name}${Object.keys(input).length > 0 ? ` ${JSON.stringify(input)}` : ""}${prose}`;
}
