// Where a text has comments and docstrings, told without parsing. It is a guess, good for ranking.
import { posix } from "node:path";
import type { Span } from "../../base/index.ts";

const STRING = String.raw`"(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}'`;
const between = (opening: string, closing: string): string => `${opening}[^]*?(?:${closing}|$)`;
const SLASHES = ["//.*", between(String.raw`/\*`, String.raw`\*/`)];
const HASH = String.raw`(?<!\S)#(?![{[]).*`;
const TRIPLE_QUOTES = [between('"""', '"""'), between("'''", "'''")];

const STYLES: ReadonlyArray<[extensions: string, remarks: string[], strings?: string]> = [
  ["c h cc cpp cxx hh hpp hxx m mm cs java kt kts scala groovy gradle swift dart rs zig proto css scss less", SLASHES],
  ["js jsx mjs cjs ts tsx mts cts vue svelte go", SLASHES, `${STRING}|\`[^\`]{0,5000}\``],
  ["php", [...SLASHES, HASH]],
  ["py pyi pyx ipynb ex exs jl", [...TRIPLE_QUOTES, HASH]],
  ["rb rake", [HASH, between(String.raw`\n=begin`, String.raw`\n=end`)]],
  ["sh bash zsh fish pl pm r yml yaml toml tf cmake mk nix ps1", [HASH]],
  ["sql lua hs elm", ["--.*"]],
  ["html htm xml", [between("<!--", "-->")]],
];

/** Sorted, and none overlaps another. */
export function remarksIn(path: string, text: string): Span[] {
  const extension = posix.extname(path).slice(1).toLowerCase();
  const [, remarks, strings = STRING] = STYLES.find(([extensions]) => extensions.split(" ").includes(extension)) ?? [];
  const spans: Span[] = [];
  // Strings are matched only so that a marker inside one is passed over.
  for (const match of remarks ? text.matchAll(new RegExp(`(${remarks.join("|")})|${strings}`, "g")) : []) {
    if (match[1]) spans.push([match.index, match.index + match[1].length]);
  }
  return spans;
}

/** The same text, of the same length, with spaces for its remarks. */
export function withoutRemarks(path: string, text: string): string {
  let code = "";
  for (const [start, end] of remarksIn(path, text)) code += text.slice(code.length, start) + " ".repeat(end - start);
  return code + text.slice(code.length);
}
