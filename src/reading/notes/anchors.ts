// Ties a ref to the text that it cites, so that it follows when lines move or the file is renamed.
import { extname } from "node:path";
import {
  filesAddedSince,
  findFile,
  type OpenFile,
  openFile,
  openIfUnchanged,
  type Passage,
  type RepoIndex,
} from "../index/index.ts";
import { Lines, type Quote } from "./quotes.ts";

export interface Anchor extends Quote {
  repo: string;
  path: string;
  /** The file's hash when it was last compared; while the file is missing, the index's generation. */
  checkedAgainst: string;
  /** When the file was last known to be at `path`. */
  seenAt: number;
  stale: boolean;
}

export const MAX_RENAME_CANDIDATES = 200;
const MAX_REMEMBERED_FILES = 256;

/** Reads files for a run of refs, which mostly cite the same few. */
export class Anchoring {
  readonly #files = new Map<string, { lines: Lines; hash: string }>();

  anchor({ index, path, startLine, endLine, wholeFile }: Passage): Anchor {
    const { lines, hash } = this.#known(index, path) ?? this.#remember(index, openFile(index, path));
    return current(index, path, hash, lines.quote(startLine, endLine, wholeFile));
  }

  /** Where the cited text is now. */
  follow(index: RepoIndex, anchor: Anchor, checkedAgainst: string): Anchor {
    for (const path of findFile(index.db, anchor.path)?.hash ? [anchor.path] : renameCandidates(index, anchor)) {
      let file = this.#known(index, path);
      if (!file) {
        const opened = openIfUnchanged(index, path);
        if (!opened) continue;
        file = this.#remember(index, opened);
      }
      const quote = file.lines.find(anchor);
      if (quote) return current(index, path, file.hash, quote);
    }
    return { ...anchor, checkedAgainst, stale: true };
  }

  #known(index: RepoIndex, path: string): { lines: Lines; hash: string } | undefined {
    return this.#files.get(`${index.repo.name}:${path}`);
  }

  #remember(index: RepoIndex, { path, rawText, hash }: OpenFile): { lines: Lines; hash: string } {
    if (this.#files.size === MAX_REMEMBERED_FILES) this.#files.clear();
    const file = { lines: new Lines(rawText), hash: hash ?? "" };
    this.#files.set(`${index.repo.name}:${path}`, file);
    return file;
  }
}

function current(index: RepoIndex, path: string, checkedAgainst: string, quote: Quote): Anchor {
  return { ...quote, repo: index.repo.name, path, checkedAgainst, seenAt: Date.now(), stale: false };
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
