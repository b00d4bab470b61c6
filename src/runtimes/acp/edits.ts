import type { Diff } from "@agentclientprotocol/sdk/unstable";

/** An edit as one hunk: the lines between the first change and the last. */
export function describeEdit({ path, oldText, newText }: Diff): string {
  const [before, after] = [linesOf(oldText), linesOf(newText)];
  const shared = Math.min(before.length, after.length);
  let head = 0;
  while (head < shared && before[head] === after[head]) head++;
  let foot = 0;
  while (head + foot < shared && before.at(-1 - foot) === after.at(-1 - foot)) foot++;
  const changed = (lines: string[], sign: string): string[] =>
    lines.slice(head, lines.length - foot).map((line) => sign + line);
  return [`@@ ${path}`, ...changed(before, "-"), ...changed(after, "+")].join("\n");
}

function linesOf(text: string | null | undefined): string[] {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}
