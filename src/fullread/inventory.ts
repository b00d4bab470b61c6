// What there is to read now: every file of a scope, either with its chunks or with the reason why it is skipped.
import { join } from "node:path";
import picomatch from "picomatch";
import { groupBy } from "../base/collections.ts";
import type { Span } from "../base/secrets.ts";
import { allChunks, allFiles } from "../repo/index-store.ts";
import type { RepoIndex } from "../repo/indexer.ts";
import { settleKinds } from "../repo/kinds.ts";
import { qualify, type SourceChunk, type Sources } from "../workspace/sources.ts";

/** Which files a plan is about. */
export interface Selection {
  include: string[];
  exclude: string[];
  /** Lock files, and vendored, generated and minified files too. */
  allFiles: boolean;
}

export interface FileName {
  repo: string;
  path: string;
}

export interface SelectedFile extends FileName {
  notice: string | null;
  secrets: readonly Span[];
  chunks: SourceChunk[];
}

export interface SkippedFile extends FileName {
  reason: string;
}

export interface Inventory {
  /** In tree order. */
  files: SelectedFile[];
  skipped: SkippedFile[];
}

export const DEFAULT_SELECTION: Selection = { include: [], exclude: [], allFiles: false };

export function fileKey({ repo, path }: FileName): string {
  return `${repo}:${path}`;
}

export async function takeInventory(sources: Sources, selection: Selection): Promise<Inventory> {
  const parts = await Promise.all(sources.indexes.map((index) => inventoryOf(index, selection)));
  return { files: parts.flatMap(({ files }) => files), skipped: parts.flatMap(({ skipped }) => skipped) };
}

async function inventoryOf(index: RepoIndex, selection: Selection): Promise<Inventory> {
  const repo = index.repo.name;
  const indexed = allFiles(index.db);
  const settling = selection.allFiles
    ? undefined
    : settleKinds(
        index.listing,
        indexed.filter(({ skipped }) => !skipped),
      );
  const chunks = groupBy(allChunks(index.db), ({ path }) => path);
  const kinds = await settling;
  const isIncluded = selection.include.length === 0 ? () => true : matcher(repo, selection.include);
  const isExcluded = matcher(repo, selection.exclude);

  const inventory: Inventory = { files: [], skipped: [] };
  for (const { path, skipped, notice, secrets } of indexed) {
    const reason = !isIncluded(path) || isExcluded(path) ? "out of scope" : (skipped ?? kinds?.get(path) ?? "source");
    if (reason === "source") {
      const own = (chunks.get(path) ?? []).map((chunk) => qualify(index, chunk));
      inventory.files.push({ repo, path, notice, secrets, chunks: own });
    } else inventory.skipped.push({ repo, path, reason });
  }
  return inventory;
}

/**
 * As in an ignore file, a glob without a slash matches at any depth, and a folder matches all that it holds.
 * `repo:glob` and `repo/glob` apply to one repository.
 */
function matcher(repo: string, globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.flatMap((typed) => {
    const glob = (typed.startsWith(`${repo}:`) ? typed.slice(repo.length + 1) : typed).replace(/\/+$/, "");
    const anchored = glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob || "*"}`;
    return [anchored, `${anchored}/**`];
  });
  const matches = picomatch(patterns, { dot: true, nonegate: true });
  const isQualified = globs.some((glob) => glob === repo || glob.startsWith(`${repo}/`));
  return (path) => matches(path) || (isQualified && matches(join(repo, path)));
}

/** For reports. Empty when the selection is the default one. */
export function describeSelection({ include, exclude, allFiles }: Selection): string {
  return [
    include.length > 0 && `only ${include.join(", ")}`,
    exclude.length > 0 && `without ${exclude.join(", ")}`,
    allFiles && "with lock, vendored, generated and minified files",
  ]
    .filter(Boolean)
    .join("; ");
}
