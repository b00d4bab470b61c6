import * as z from "zod";
import { sum } from "../base/collections.ts";
import { plural } from "../base/text.ts";

const notebook = z.object({
  cells: z.array(
    z.object({
      cell_type: z.string(),
      source: z.union([z.string(), z.array(z.string())]),
      outputs: z.array(z.unknown()).default([]),
    }),
  ),
});

/** The source of a Jupyter notebook's cells. Undefined when it is no notebook, so that it is read as it is. */
export function notebookText(json: string): { text: string; notice: string } | undefined {
  let cells: z.output<typeof notebook>["cells"];
  try {
    cells = notebook.parse(JSON.parse(json)).cells;
  } catch {
    return undefined;
  }
  const text = cells.map(({ cell_type, source, outputs }, index) => {
    const dropped = outputs.length > 0 ? `# (${plural(outputs.length, "output")} dropped)\n` : "";
    return `# %% [${cell_type}] cell ${index + 1}\n${[source].flat().join("").trimEnd()}\n${dropped}`;
  });
  const outputs = sum(cells, (cell) => cell.outputs.length);
  return { text: text.join("\n"), notice: `notebook cells only, ${plural(outputs, "output")} dropped` };
}
