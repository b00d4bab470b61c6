// Where a query's terms occur, gathered from every index into one body, so that its statistics are shared.
// Scores from separate indexes could not be compared.
import { sum } from "../../base/index.ts";
import { filesOfRows, type RankedFile, type RepoIndex, rowsByMark, sizeOf } from "../index/index.ts";

export interface Candidate extends Pick<RankedFile, "path" | "kind" | "role"> {
  layer: RepoIndex;
  /** As a share of the mean. */
  length: number;
  score: number;
  /** Only those that hold a term. */
  chunks: CandidateChunk[];
}

export interface CandidateChunk {
  file: Candidate;
  row: number;
  length: number;
  score: number;
}

export interface Occurrences {
  /** The chunks whose text has the term, by how often. */
  counted: Array<{ count: number; chunks: CandidateChunk[] }>;
  marked(mark: string): CandidateChunk[];
}

export interface Evidence {
  files: Candidate[];
  fileCount: number;
  chunkCount: number;
  of(term: string): Occurrences;
}

export function gatherEvidence(layers: readonly RepoIndex[], terms: readonly string[]): Evidence {
  const sizes = layers.map(({ db }) => sizeOf(db));
  const fileCount = sum(sizes, ({ files }) => files);
  const chunkCount = sum(sizes, ({ chunks }) => chunks);
  const total = sum(sizes, ({ length }) => length);

  const files: Candidate[] = [];
  const found = layers.map((layer) => {
    const postings = new Map(terms.map((term) => [term, rowsByMark(layer.db, term)]));
    const rows = new Set<number>();
    for (const groups of postings.values()) for (const group of groups) for (const row of group.rows) rows.add(row);
    // Rows that were deleted, and those of hidden files, stay out of this.
    const byRow = new Map<number, CandidateChunk>();
    for (const { path, kind, role, length, chunks } of filesOfRows(layer.db, rows)) {
      if (layer.hidden.has(path)) continue;
      const file: Candidate = { layer, path, kind, role, length: (length * fileCount) / total, score: 0, chunks: [] };
      file.chunks = chunks.map((pair) => ({ file, row: pair[0], length: (pair[1] * chunkCount) / total, score: 0 }));
      for (const chunk of file.chunks) byRow.set(chunk.row, chunk);
      files.push(file);
    }
    return { postings, byRow };
  });

  const of = (term: string): Occurrences => {
    const groups = found.flatMap(({ postings, byRow }) =>
      (postings.get(term) ?? []).map(({ mark, rows }) => ({
        mark,
        count: Number(mark),
        chunks: rows.map((row) => byRow.get(row)).filter((chunk) => chunk !== undefined),
      })),
    );
    return {
      counted: groups.filter(({ count }) => count > 0),
      marked: (wanted) => groups.flatMap(({ mark, chunks }) => (mark === wanted ? chunks : [])),
    };
  };
  return { files, fileCount, chunkCount, of };
}
