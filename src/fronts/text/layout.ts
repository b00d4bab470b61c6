// The few shapes that plain-text output is made of.
import { indent } from "../../base/index.ts";
import { pad, widthOf, wrap } from "./width.ts";

type Part = string | false | null | undefined;

/** Left free, so that a table can be indented. */
const MARGIN = 2;
const LEAST_ROOM = 24;
const BELOW = "    ";

let pageWidth: number | undefined;

export function lines(...parts: Array<Part | readonly Part[]>): string {
  return parts.flat().filter(Boolean).join("\n");
}

export function paragraphs(...parts: Part[]): string {
  return parts.flatMap((part) => (part ? part.trimEnd() : [])).join("\n\n");
}

/** Makes the tables of `print` fit in `columns`. Printers are synchronous, so no other sees the width. */
export function atWidth(columns: number, print: () => string): string {
  pageWidth = columns - MARGIN;
  try {
    return print();
  } finally {
    pageWidth = undefined;
  }
}

/** Aligned columns. The last is not padded, so free text belongs there; its later lines are indented to match. */
export function table(rows: ReadonlyArray<readonly string[]>): string {
  const widths = (rows[0] ?? [])
    .slice(0, -1)
    .map((_, column) => rows.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? "")), 0));
  return rows
    .map((row) => {
      const start = row
        .slice(0, -1)
        .map((cell, column) => `${pad(cell, widths[column] ?? 0)}  `)
        .join("");
      return hang(start, row.at(-1) ?? "").trimEnd();
    })
    .join("\n");
}

/** Beside `start`, or below it where too little room is left. */
function hang(start: string, text: string): string {
  const used = widthOf(start);
  const beside = (cell: string): string => start + cell.replaceAll("\n", `\n${" ".repeat(used)}`);
  if (pageWidth === undefined) return beside(text);
  const room = pageWidth - used;
  if (room >= LEAST_ROOM || widthOf(text) <= room || text === "") return beside(wrap(text, room));
  return `${start.trimEnd()}\n${indent(wrap(text, pageWidth - BELOW.length), BELOW)}`;
}

/** Labels and their values. One without a value is left out. */
export function fields(values: Record<string, Part>): string {
  return table(Object.entries(values).flatMap(([label, value]) => (value ? [[label, value]] : [])));
}
