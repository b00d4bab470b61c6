// The virtual tree of a scope, cut down to any number of rows with the largest things kept.
import { sum } from "../base/collections.ts";
import { displayPath, formatNumber } from "../base/text.ts";

export interface OutlineFile {
  repo: string;
  path: string;
  size: number;
  /** Rows under the file, which get room only once every file has it. */
  details?: readonly string[];
}

export interface Outline {
  rows: number;
  /** The repositories, and the `rows` most important rows under them. */
  print(rows: number): string;
}

interface Node {
  name: string;
  kind: "folder" | "file" | "detail";
  size: number;
  files: number;
  children: Map<string, Node>;
  /** Its place in the queue for room. */
  rank: number;
}

export function buildOutline(
  repos: readonly string[],
  files: readonly OutlineFile[],
  describe: (totals: { size: number; files: number | undefined }) => string,
): Outline {
  const roots = new Map(repos.map((repo) => [repo, newNode(repo, "folder")]));
  for (const { repo, path, size, details = [] } of files) {
    const root = roots.get(repo) as Node;
    const trail = [root];
    path.split("/").forEach((name, depth, names) => {
      const { children } = trail[depth] as Node;
      const node = children.get(name) ?? newNode(displayPath(name), depth === names.length - 1 ? "file" : "folder");
      children.set(name, node);
      trail.push(node);
    });
    for (const node of trail) Object.assign(node, { size: node.size + size, files: node.files + 1 });
    for (const detail of details) trail.at(-1)?.children.set(detail, newNode(detail, "detail"));
  }

  // By share of the repository, so that a small one is not crowded out. No node outweighs its parent,
  // and the sort is stable, so a parent always gets room first.
  const queue = [...roots.values()]
    .flatMap((root) => [...descendants(root)].map((node) => ({ node, share: node.size / (root.size || 1) })))
    .sort((a, b) => b.share - a.share);
  queue.forEach(({ node }, rank) => {
    node.rank = rank;
  });

  function* lines(node: Node, rows: number, depth: number): Generator<string> {
    const { name, kind, size, children } = node;
    const totals =
      kind === "detail" ? "" : `  ${describe({ size, files: kind === "folder" ? node.files : undefined })}`;
    yield `${"  ".repeat(depth)}${name}${kind === "folder" ? "/" : ""}${totals}`;
    const shown = [...children.values()].filter(({ rank }) => rank < rows);
    for (const child of shown) yield* lines(child, rows, depth + 1);
    if (shown.length > 0 && shown.length < children.size) {
      const hidden = kind === "file" ? children.size - shown.length : node.files - sum(shown, (child) => child.files);
      yield `${"  ".repeat(depth + 1)}… ${formatNumber(hidden)} more`;
    }
  }
  return {
    rows: queue.length,
    print: (rows) => [...roots.values()].flatMap((root) => [...lines(root, rows, 0)]).join("\n"),
  };
}

function newNode(name: string, kind: Node["kind"]): Node {
  return { name, kind, size: 0, files: 0, children: new Map(), rank: 0 };
}

function* descendants(node: Node): Generator<Node> {
  for (const child of node.children.values()) {
    yield child;
    yield* descendants(child);
  }
}
