import { common, createLowlight } from "lowlight";
import type { Token } from "./colours.ts";

type Tree = ReturnType<typeof lowlight.highlight>;

const lowlight = createLowlight(common);
lowlight.registerAlias({ ini: ["cfg", "conf"], python: ["pyi"], xml: ["vue", "svelte", "htm"], json: ["jsonl"] });

/** The language is told by the file's extension or, as for a Makefile, its name. */
export function tokenize(path: string, text: string): Token[][] | undefined {
  const language = /[^./]*$/.exec(path)?.[0].toLowerCase() ?? "";
  if (!lowlight.registered(language)) return undefined;
  const lines: Token[][] = [[]];
  const walk = (nodes: Tree["children"], className?: string): void => {
    for (const node of nodes) {
      if (node.type === "element") walk(node.children, String(node.properties.className).split(",")[0]);
      if (node.type !== "text") continue;
      node.value.split("\n").forEach((piece, at) => {
        if (at > 0) lines.push([]);
        if (piece) lines.at(-1)?.push({ text: piece, className });
      });
    }
  };
  walk(lowlight.highlight(language, text).children);
  return lines;
}
