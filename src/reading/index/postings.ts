// What the full-text table holds for a chunk: each of its terms once, with a mark behind a dot. "token.3" says that
// the term occurs three times. So a query reads one entry for each chunk, not one for each occurrence.
import { posix } from "node:path";
import { moduleSteps } from "../../base/file-kinds/index.ts";
import { listTerms } from "./lexicon.ts";
import { isCapitalised, wholeTerm } from "./terms.ts";

/** The marks that are not counts. */
export const MARKS = {
  /** The whole of a name that the chunk defines. */
  name: "n",
  /** The same again, where the name starts with a capital. */
  capitalName: "c",
  /** Any term of such a name. */
  inName: "m",
  /** The whole of the module's name, a term of the file's name, or one of its folders. Only a first chunk has these. */
  module: "w",
  inFileName: "f",
  inFolder: "d",
} as const;

/** More say little more, and each distinct count is one more entry in the vocabulary. */
const COUNTS = [0, 1, 2, 3, 4, 6, 9, 14, 24];
const MAX_COUNT = 24;
const COUNT_MARKS = Array.from(
  { length: MAX_COUNT + 1 },
  (_, count) => `.${COUNTS.findLast((each) => each <= count)} `,
);

export interface ChunkWords {
  /** With its secrets masked. */
  text: string;
  /** Those that it defines. */
  names: string[];
}

/** `path` is given for a file's first chunk. */
export function postingsOf({ text, names }: ChunkWords, path: string | undefined): Uint8Array {
  const lists = [
    listTerms(text, (count) => COUNT_MARKS[Math.min(count, MAX_COUNT)] as string),
    marked(names.join(" "), MARKS.inName),
    Buffer.from(names.map(wholeName).join("")),
  ];
  if (path !== undefined) {
    lists.push(
      Buffer.from(`${wholeTerm(moduleSteps(path).at(-1) ?? "")}.${MARKS.module} `),
      marked(posix.basename(path), MARKS.inFileName),
      marked(posix.dirname(path), MARKS.inFolder),
    );
  }
  return Buffer.concat(lists);
}

function wholeName(name: string): string {
  const term = wholeTerm(name);
  return `${term}.${MARKS.name} ${isCapitalised(name) ? `${term}.${MARKS.capitalName} ` : ""}`;
}

function marked(text: string, mark: string): Buffer {
  const suffix = `.${mark} `;
  return listTerms(text, () => suffix);
}
