// Places the tasks in columns, left to right. d3-dag keeps a lane free for each edge in every column that it crosses,
// and an edge bends only between columns, so none runs behind a node.
import { coordGreedy, decrossDfs, type Graph, graph, layeringLongestPath, sugiyama } from "d3-dag";
import { type Layout, type Link, NODE, type Point, type Shape } from "./geometry.ts";

const COLUMN_GAP = 56;
const ROW_GAP = 28;
const GROUP_GAP = 44;
const ASPECT = 1.7;
/** Past this many tasks and links, the layouts that minimise crossings and lengths take seconds. */
const THOROUGH_UP_TO = 300;

interface Group extends Layout {
  width: number;
  height: number;
}

export function layOut({ ids, links }: Shape): Layout {
  const whole = graph<string, Link>();
  const nodes = new Map(ids.map((id) => [id, whole.node(id)]));
  for (const link of links) {
    const [from, to] = [nodes.get(link.from), nodes.get(link.to)];
    if (from && to) whole.link(from, to, link);
  }
  const parts = [...whole.split()];
  const linked = parts.filter((part) => part.nnodes() > 1);
  const isThorough = links.length + linked.reduce((sum, part) => sum + part.nnodes(), 0) <= THOROUGH_UP_TO;
  const lone = ids.filter((id) => nodes.get(id)?.nnodes() === 1);
  const order = new Map(ids.map((id, at) => [id, at]));
  const age = ({ places }: Group): number => Math.min(...places.map(({ id }) => order.get(id) ?? 0));
  const groups = linked.map((part) => layOutGroup(part, isThorough)).sort((a, b) => age(a) - age(b));
  return pack(groups, lone);
}

/** d3-dag works from top to bottom, so its x and y change places here. */
function layOutGroup(part: Graph<string, Link>, isThorough: boolean): Group {
  const thorough = sugiyama().nodeSize([NODE.height, NODE.width]).gap([ROW_GAP, COLUMN_GAP]);
  const quick = thorough.layering(layeringLongestPath()).decross(decrossDfs()).coord(coordGreedy());
  const size = isThorough ? thorough(part) : quick(part);
  return {
    width: size.height,
    height: size.width,
    places: [...part.nodes()].map(({ data, x, y }) => ({ id: data, x: y - NODE.width / 2, y: x - NODE.height / 2 })),
    routes: [...part.links()].map(({ data, points }) => ({ ...data, points: points.map(([y, x]) => ({ x, y })) })),
  };
}

/** The groups in rows, then a grid of the tasks that have no links. */
function pack(groups: readonly Group[], lone: readonly string[]): Layout {
  const [across, down] = [NODE.width + COLUMN_GAP, NODE.height + ROW_GAP];
  const area = groups.reduce(
    (sum, { width, height }) => sum + (width + COLUMN_GAP) * (height + GROUP_GAP),
    lone.length * across * down,
  );
  const limit = Math.max(Math.sqrt(area * ASPECT), ...groups.map(({ width }) => width));
  const layout: Layout = { places: [], routes: [] };
  let [left, top, bottom] = [0, 0, 0];
  for (const { width, height, places, routes } of groups) {
    if (left + width > limit) [left, top] = [0, bottom];
    const move = <T extends Point>(point: T): T => ({ ...point, x: point.x + left, y: point.y + top });
    for (const place of places) layout.places.push(move(place));
    for (const route of routes) layout.routes.push({ ...route, points: route.points.map(move) });
    left += width + COLUMN_GAP;
    bottom = Math.max(bottom, top + height + GROUP_GAP);
  }
  const columns = Math.max(1, Math.round(limit / across));
  lone.forEach((id, at) => {
    layout.places.push({ id, x: (at % columns) * across, y: bottom + Math.floor(at / columns) * down });
  });
  return layout;
}
