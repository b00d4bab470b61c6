// Text measured in a terminal's columns, where a character may take two or none.
import stringWidth from "fast-string-width";
import { wrapAnsi } from "fast-wrap-ansi";
import { printable } from "../../base/index.ts";

/** One column each. Most text is made of these, and so never loads the Unicode tables. */
const NARROW = /^[ -~…│├└─█░]*$/;
/** What a wrapped line hangs from: indentation, the branches of a tree, and the marks of a quotation. */
const LEAD = /^[ │├└─>]*/;

export function widthOf(text: string): number {
  return NARROW.test(text) ? text.length : stringWidth(printable(text));
}

export function pad(text: string, columns: number): string {
  return text + " ".repeat(Math.max(0, columns - widthOf(text)));
}

/** Cut to `columns`, with an ellipsis. */
export function clip(line: string, columns: number): string {
  if (widthOf(line) <= columns) return line;
  const [first] = wrapAnsi(line, Math.max(1, columns - 1), { hard: true, wordWrap: false, trim: false }).split("\n");
  return `${first}…`;
}

/** Commands, paths and addresses stay whole, so that they can be copied. */
export function wrap(text: string, columns: number): string {
  return text.replace(/.+/g, (line) => {
    if (widthOf(line) <= columns || line.includes("auwai ")) return line;
    const [lead = ""] = LEAD.exec(line) ?? [];
    if (lead.length >= columns / 2) return line;
    const wrapped = wrapAnsi(printable(line.slice(lead.length)), columns - lead.length, { hard: !line.includes("/") });
    return lead + wrapped.replaceAll("\n", `\n${lead.replaceAll("├", "│").replace(/[└─]/g, " ")}`);
  });
}
