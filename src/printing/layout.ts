// The few shapes that plain-text output is made of.

type Part = string | false | null | undefined;

export function lines(...parts: Array<Part | readonly Part[]>): string {
  return parts.flat().filter(Boolean).join("\n");
}

export function paragraphs(...parts: Part[]): string {
  return parts.flatMap((part) => (part ? part.trimEnd() : [])).join("\n\n");
}

/** Aligned columns. The last is not padded, so free text belongs there; its later lines are indented to match. */
export function table(rows: ReadonlyArray<readonly string[]>): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return rows
    .map((row) => {
      const start = row
        .slice(0, -1)
        .map((cell, column) => `${cell.padEnd(widths[column] ?? 0)}  `)
        .join("");
      return (start + (row.at(-1) ?? "").replaceAll("\n", `\n${" ".repeat(start.length)}`)).trimEnd();
    })
    .join("\n");
}

/** Labels and their values. One without a value is left out. */
export function fields(values: Record<string, Part>): string {
  return table(Object.entries(values).flatMap(([label, value]) => (value ? [[label, value]] : [])));
}
