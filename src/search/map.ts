import { groupBy, largestFitting } from "../base/collections.ts";
import { AuwaiError } from "../base/errors.ts";
import { formatNumber, plural, printable } from "../base/text.ts";
import { countTokens, fitsTokens } from "../base/tokens.ts";
import { allChunks, allFiles, allHeadings } from "../repo/index-store.ts";
import { buildOutline, type OutlineFile } from "../workspace/outline.ts";
import { qualify, type Sources } from "../workspace/sources.ts";

export interface SourceMap {
  text: string;
  tokens: number;
  /** How many rows did not fit. */
  omitted: number;
}

export const DEFAULT_MAP_TOKENS = 4000;

/** Folders, files and chunk headings. The whole text fits `maxTokens`, and says what it leaves out. */
export function mapSources({ indexes }: Sources, maxTokens: number): SourceMap {
  const files = indexes.flatMap((index) => {
    const headings = allHeadings(index.db);
    const byFile = groupBy(allChunks(index.db), ({ path }) => path);
    return allFiles(index.db).flatMap(({ path, skipped }): OutlineFile | [] => {
      const chunks = byFile.get(path) ?? [];
      const details = chunks.map(
        (chunk) => `${qualify(index, chunk).id} ${chunk.startLine}-${chunk.endLine} ${headings.get(chunk.id)}`,
      );
      return skipped ? [] : { repo: index.repo.name, path, size: chunks.at(-1)?.endLine ?? 0, details };
    });
  });
  const outline = buildOutline(
    indexes.map(({ repo }) => repo.name),
    files,
    (totals) => (totals.files === undefined ? plural(totals.size, "line") : plural(totals.files, "file")),
  );

  const print = (rows: number): string => {
    const omitted = outline.rows - rows;
    const note =
      omitted > 0
        ? `\nLeft out: ${formatNumber(omitted)} of ${plural(outline.rows, "row")}. Raise --max-tokens to see more.`
        : "";
    return printable(`${outline.print(rows)}${note}\n`);
  };
  const rows = largestFitting(outline.rows, (count) => fitsTokens(print(count), maxTokens));
  const text = print(rows);
  const tokens = countTokens(text);
  if (tokens > maxTokens) {
    throw new AuwaiError(
      "refused",
      `no map fits in ${plural(maxTokens, "token")}`,
      `pass --max-tokens ${tokens} or more`,
    );
  }
  return { text, tokens, omitted: outline.rows - rows };
}
