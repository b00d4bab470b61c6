// A repository's patch, file by file and line by line.
import parseDiff from "parse-diff";
import type { RepoDiff } from "../api/types.ts";

export interface DiffLine {
  kind: "hunk" | "context" | "added" | "removed";
  text: string;
  before?: number;
  after?: number;
}

export type FileDiff = RepoDiff["files"][number] & { repo: string; patch: string };

/** Names come from the list of files, which has the patch's order; those in the patch itself may be quoted. */
export function filesOf({ repo, files, patch = "" }: RepoDiff): FileDiff[] {
  const sections: string[] = [];
  const header = (section = ""): string => section.slice(0, section.indexOf("\n"));
  for (const section of patch.split(/(?<=\n)(?=diff --git )/)) {
    // A file that became a link, or the reverse, has two sections.
    sections.push(
      sections.length > 0 && header(sections.at(-1)) === header(section) ? sections.pop() + section : section,
    );
  }
  return files.map((file, at) => ({ ...file, repo, patch: sections[at] ?? "" }));
}

export function linesOf({ patch }: FileDiff): DiffLine[] {
  const hunks = parseDiff(patch.replaceAll("\r\n", "\n")).flatMap(({ chunks }) => chunks);
  return hunks.flatMap(({ content, changes }): DiffLine[] => [
    { kind: "hunk", text: content },
    ...changes.map((change): DiffLine => {
      const text = change.content.slice(1);
      if (change.content.startsWith("\\")) return { kind: "hunk", text: text.trim() };
      if (change.type === "normal") return { kind: "context", text, before: change.ln1, after: change.ln2 };
      return change.type === "add"
        ? { kind: "added", text, after: change.ln }
        : { kind: "removed", text, before: change.ln };
    }),
  ]);
}
