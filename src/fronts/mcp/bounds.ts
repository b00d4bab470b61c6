// How large a reply may be, and how longer text is paged. Clients cut what is past their limit, some of them silently.
import { characterBoundary, countNewlines, largestFitting, plural, printable } from "../../base/index.ts";
import type { OutputLimits } from "../../flows/setup/index.ts";
import { fittingLength } from "../../reading/fullread/index.ts";

/** Kept free for the line that says how to go on, and for warnings. */
const FOOTER: OutputLimits = { maxBytes: 300, maxLines: 5 };

export function aboveFooter({ maxBytes, maxLines }: OutputLimits): OutputLimits {
  return { maxBytes: maxBytes - FOOTER.maxBytes, maxLines: maxLines - FOOTER.maxLines };
}

export function fits(text: string, { maxBytes, maxLines }: OutputLimits): boolean {
  return text.length <= maxBytes && Buffer.byteLength(text) <= maxBytes && countNewlines(text) < maxLines;
}

/** As much as fits, with a mark where the rest was. */
export function clip(text: string, bounds: OutputLimits): string {
  const shown = printable(text);
  if (fits(shown, bounds)) return shown;
  const start = (length: number): string => `${shown.slice(0, characterBoundary(shown, length))}… [cut to fit]`;
  return start(largestFitting(shown.length, (length) => fits(start(length), bounds)));
}

const goOn = (rest: string, cursor: number): string => `\n=== ${rest}. Next: the same call with "cursor": ${cursor}`;

/** One long text. The cursor counts characters. */
export function pageOfText(text: string, cursor: number, bounds: OutputLimits): string {
  const whole = printable(text);
  const rest = whole.slice(cursor);
  if (rest === "") return "Nothing more.";
  // The rest of a quoted line must not pass for Auwai's own words.
  const lead = cursor > 0 && whole[cursor - 1] !== "\n" ? "[the last line goes on] " : "";
  if (fits(lead + rest, bounds)) return lead + rest;
  const length = fittingLength(rest, (each) => fits(lead + rest.slice(0, each), aboveFooter(bounds)));
  const left = plural(countNewlines(rest.slice(length).trimEnd()) + 1, "more line");
  return lead + rest.slice(0, length).replace(/\n$/, "") + goOn(left, cursor + length);
}

export interface Rows<Item> {
  noun: string;
  heading?: string;
  items: readonly Item[];
  print(item: Item): string;
}

/** Whole rows. The cursor counts rows. */
export function pageOfRows<Item>(
  { noun, heading, items, print }: Rows<Item>,
  cursor: number,
  bounds: OutputLimits,
): string {
  const rest = items.slice(cursor);
  if (rest.length === 0) return `No ${cursor > 0 ? "more " : ""}${noun}s.`;
  const room = aboveFooter(bounds);
  const page = (count: number): string =>
    printable([...(heading ? [heading] : []), ...rest.slice(0, count).map((item) => print(item))].join("\n"));
  const count = largestFitting(rest.length, (each) => fits(page(each), room)) || 1;
  const left = rest.length - count;
  return clip(page(count), room) + (left > 0 ? goOn(plural(left, `more ${noun}`), cursor + count) : "");
}
