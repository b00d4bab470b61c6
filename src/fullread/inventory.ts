// What there is to read now: every file of a scope, either with its chunks or with the reason why it is skipped.
import { groupBy } from "../base/collections.ts";
import type { Span } from "../base/secrets.ts";
import { globMatcher } from "../repo/globs.ts";
import { allChunks, allFiles } from "../repo/index-store.ts";
import type { RepoIndex } from "../repo/indexer.ts";
import { settleKinds } from "../repo/kinds.ts";
import type { Scope } from "../workspace/scope.ts";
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
  const isIncluded = selection.include.length === 0 ? () => true : globMatcher(repo, indexed, selection.include);
  const isExcluded = globMatcher(repo, indexed, selection.exclude);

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

export function warnOfIdleGlobs(scope: Scope, { include, exclude }: Selection, { files, skipped }: Inventory): void {
  const byRepo = [...groupBy([...files, ...skipped], ({ repo }) => repo)];
  for (const glob of [...include, ...exclude]) {
    const isUsed = byRepo.some(([repo, own]) => {
      const matches = globMatcher(repo, own, [glob]);
      return own.some(({ path }) => matches(path));
    });
    if (!isUsed) scope.host.warn(`no file matches ${glob}`);
  }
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
