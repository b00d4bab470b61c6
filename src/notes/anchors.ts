// Ties a ref to the text that it cites, so that it follows when lines move or the file is renamed.
import { extname } from "node:path";
import { digest } from "../base/text.ts";
import { openFile } from "../repo/chunk-text.ts";
import { filesAddedSince, findFile } from "../repo/index-store.ts";
import type { RepoIndex } from "../repo/indexer.ts";
import type { Passage } from "../workspace/sources.ts";

export interface Anchor {
  repo: string;
  path: string;
  startLine: number;
  endLine: number;
  wholeFile: boolean;
  contentHash: string;
  contentLength: number;
  /** How often the file held that text. With fewer, the cited copy may be the one that changed. */
  copies: number;
  /** The file's hash when it was last compared; while the file is missing, the index's generation. */
  checkedAgainst: string;
  /** When the file was last known to be at `path`. */
  seenAt: number;
  stale: boolean;
}

interface Lines {
  hash: string;
  /** With LF line ends, and a final one. */
  text: string;
  /** Where each line starts, then the text's length. */
  starts: number[];
}

const MAX_RENAME_CANDIDATES = 200;
const MAX_REMEMBERED_FILES = 256;

/** Reads files for a run of refs, which mostly cite the same few. */
export class Anchoring {
  readonly #files = new Map<string, Lines>();

  anchor({ index, path, startLine, endLine, wholeFile }: Passage): Anchor {
    const lines = this.#linesOf(index, path);
    const content = lines.text.slice(lines.starts[startLine - 1], lines.starts[endLine]);
    const cited = { startLine, endLine, wholeFile, contentHash: digest(content), contentLength: content.length };
    const copies = occurrences(lines, cited).length;
    return {
      ...cited,
      repo: index.repo.name,
      path,
      copies,
      checkedAgainst: lines.hash,
      seenAt: Date.now(),
      stale: false,
    };
  }

  /** Where the cited text is now. */
  follow(index: RepoIndex, anchor: Anchor, checkedAgainst: string): Anchor {
    for (const path of findFile(index.db, anchor.path)?.hash ? [anchor.path] : renameCandidates(index, anchor)) {
      const lines = this.#linesOf(index, path);
      const found = occurrences(lines, anchor);
      const distance = (line: number): number => Math.abs(line - anchor.startLine);
      const [startLine] = found.sort((a, b) => distance(a) - distance(b));
      if (startLine === undefined || found.length < anchor.copies) continue;
      const endLine = startLine + anchor.endLine - anchor.startLine;
      return { ...anchor, path, startLine, endLine, checkedAgainst: lines.hash, seenAt: Date.now(), stale: false };
    }
    return { ...anchor, checkedAgainst, stale: true };
  }

  #linesOf(index: RepoIndex, path: string): Lines {
    const key = `${index.repo.name}:${path}`;
    const known = this.#files.get(key);
    if (known) return known;
    const { rawText, hash } = openFile(index, path);
    const text = rawText.replaceAll("\r\n", "\n") + (rawText === "" || rawText.endsWith("\n") ? "" : "\n");
    const starts = [0];
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
    if (this.#files.size === MAX_REMEMBERED_FILES) this.#files.clear();
    const lines = { hash: hash ?? "", text, starts };
    this.#files.set(key, lines);
    return lines;
  }
}

/** Only a file that appeared later can be the renamed one. Equal content comes first. */
function renameCandidates(index: RepoIndex, anchor: Anchor): string[] {
  const likeness = ({ path, hash }: { path: string; hash: string | null }): number =>
    hash === anchor.checkedAgainst ? 2 : Number(extname(path) === extname(anchor.path));
  return filesAddedSince(index.db, anchor.seenAt)
    .sort((a, b) => likeness(b) - likeness(a))
    .slice(0, MAX_RENAME_CANDIDATES)
    .map(({ path }) => path);
}

/** The lines at which the cited text starts. Only runs of the right length are hashed. */
function occurrences(
  { text, starts }: Lines,
  cited: Pick<Anchor, "startLine" | "endLine" | "wholeFile" | "contentHash" | "contentLength">,
): number[] {
  if (cited.wholeFile) return digest(text) === cited.contentHash ? [1] : [];
  const height = cited.endLine - cited.startLine + 1;
  const found: number[] = [];
  for (let first = 0; first + height < starts.length; first++) {
    const [start, end] = [starts[first] as number, starts[first + height] as number];
    if (end - start === cited.contentLength && digest(text.slice(start, end)) === cited.contentHash)
      found.push(first + 1);
  }
  return found;
}
