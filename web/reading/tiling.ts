// Divides a rectangle among the files of a folder. Thousands of cells are drawn as one path for each colour.
import { type HierarchyRectangularNode, hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
import { type Entry, STATES, tokensIn } from "./tree.ts";

export type Cell = HierarchyRectangularNode<Entry>;
export type Paint = (typeof STATES)[number] | "skipped";

const HEADING_HEIGHT = 19;
/** A skipped file has no tokens. Together they get at most this share of the picture, and each at most this weight. */
const SKIPPED = { share: 0.12, weight: 400 };

export const widthOf = ({ x0, x1 }: Cell): number => x1 - x0;
export const heightOf = ({ y0, y1 }: Cell): number => y1 - y0;

export function isLabelled(cell: Cell): boolean {
  if (cell.depth === 0) return false;
  return cell.data.file ? widthOf(cell) >= 48 && heightOf(cell) >= 22 : widthOf(cell) >= 50 && heightOf(cell) >= 46;
}

export function tile(folder: Entry, width: number, height: number): Cell {
  const skippedWeight = Math.min(SKIPPED.weight, (tokensIn(folder) * SKIPPED.share) / folder.skippedFiles) || 1;
  const root = hierarchy(folder)
    .sum((entry) => (entry.file?.reason ? skippedWeight : entry.file ? tokensIn(entry) : 0))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const isRoomy = (cell: Cell): boolean => (widthOf(cell) * heightOf(cell)) / (cell.children?.length ?? 1) > 30;
  return treemap<Entry>()
    .size([width, height])
    .tile(treemapSquarify.ratio(1.3))
    .paddingInner((cell) => (cell.depth === 0 ? 4 : isRoomy(cell) ? 1 : 0))
    .paddingOuter((cell) => (isLabelled(cell) ? 3 : 0))
    .paddingTop((cell) => (isLabelled(cell) ? HEADING_HEIGHT : 0))(root);
}

/** A file that is partly read is split from left to right by its shares. */
export function outlinesOf(cells: readonly Cell[]): Record<Paint, string> {
  const outlines = { read: "", stale: "", unread: "", skipped: "" };
  for (const cell of cells) {
    const { data, y0 } = cell;
    let left = cell.x0;
    const draw = (paint: Paint, share: number): void => {
      const width = widthOf(cell) * share;
      if (width > 0)
        outlines[paint] +=
          `M${left.toFixed(1)} ${y0.toFixed(1)}h${width.toFixed(1)}v${heightOf(cell).toFixed(1)}h-${width.toFixed(1)}z`;
      left += width;
    };
    if (data.file?.reason) draw("skipped", 1);
    else for (const state of STATES) draw(state, data[state] / (tokensIn(data) || 1));
  }
  return outlines;
}

/** The cells under a point, from the outermost in. */
export function cellsAt(cell: Cell, x: number, y: number): Cell[] {
  const inner = cell.children?.find(({ x0, x1, y0, y1 }) => x0 <= x && x <= x1 && y0 <= y && y <= y1);
  return inner ? [inner, ...cellsAt(inner, x, y)] : [];
}
