// The domains say what to do next as a command line. A model needs that as a tool call.
import type { Offer } from "./offer.ts";

const WORD = String.raw`(?:'[^']*'(?:\\''[^']*')*|[^\s'\x60]*[^\s'\x60,;.)])`;
const COMMAND = new RegExp(
  `auwai((?: workspace)?(?: fullread| task| finding| decision)? [a-z]+)` +
    // Ids and placeholders, which is how they differ from the prose after them; then flags.
    String.raw`( \S+-\d+\b| [A-Z_]{2,}\b)?((?: --[a-z-]+(?: (?!--)${WORD})?)*)`,
  "g",
);
const FLAG = new RegExp(`--([a-z-]+)( (?!--)${WORD})?`, "g");

/** Commands that have no tool, and the tool that tells the same. */
const STAND_INS: Record<string, string> = { "workspace.fullread.verify": "fullread_status", "task.logs": "task_show" };
/** The server sees to these. */
const IMPLIED = ["workspace", "maxBytes", "maxTokens", "maxLines", "missing", "json"];

const camel = (flag: string): string => flag.replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
const unquote = (word: string): string => word.replace(/^'(.*)'$/s, "$1").replaceAll("'\\''", "'");

/** A command that no offered tool can stand for is left as it is, for a shell or for the user. */
export function reword(offers: readonly Offer[], text: string): string {
  const isArgument = (name: string): boolean => offers.some(({ properties }) => name in properties);
  return text.replace(
    new RegExp(`${COMMAND.source}|(?<=^|[ (])--([a-z-]+)`, "g"),
    (whole: string, words?: string, subject?: string, flags?: string, bare?: string) => {
      if (bare !== undefined) return isArgument(camel(bare)) ? `"${camel(bare)}"` : whole;
      const name = (words ?? "").trim().replaceAll(" ", ".");
      const offer = offers.find(({ tool }) => tool.operation.name === name || tool.name === STAND_INS[name]);
      return (offer && asCall(offer, subject?.trim(), flags ?? "")) ?? whole;
    },
  );
}

function asCall({ tool, properties, required }: Offer, subject: string | undefined, flags: string): string | undefined {
  const input: Record<string, unknown> = subject && required[0] ? { [required[0]]: subject } : {};
  let prose = "";
  for (const [, flag = "", word = ""] of flags.matchAll(FLAG)) {
    const [name, value] = [camel(flag), unquote(word.trim())];
    const type = properties[name]?.type;
    if (type === undefined && !IMPLIED.includes(name)) return undefined;
    if (type === "boolean") [input[name], prose] = [true, word];
    else if (type === "array") input[name] = value.split(",");
    else if (type !== undefined) input[name] = type === "integer" ? Number(value) : value;
  }
  return `${tool.name}${Object.keys(input).length > 0 ? ` ${JSON.stringify(input)}` : ""}${prose}`;
}
