// Scores each chunk by what it holds and defines, and by what its file holds and is called.

import { moduleSteps } from "../../base/file-kinds/index.ts";
import { sum } from "../../base/index.ts";
import { MARKS, rarity } from "../index/index.ts";
import type { Candidate, CandidateChunk, Evidence, Occurrences } from "./evidence.ts";
import type { Query } from "./query.ts";

// BM25's constants.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.7;

// Multiples of a term's weight. One plain use of the term is worth 1 in its chunk, and 1 in its file.
const DEFINES_NAME = 0.75;
const DEFINES_PART = 0.25;
/** Shared among a query's words: someone who types one name wants its definition, but a report names much. */
const LOOKUP = 3;
const IN_FILE_NAME = 1;
const IN_FOLDER = 0.5;

// Shares of the best score, for what the query names. These must count however much else matches.
const IS_FILE_NAME = 2;
const NAMES_DEFINITION = 0.8;
const SAME_CASE = 0.25;
const NAMES_MODULE = 0.4;
const NAMES_FILE = 0.25;
const NAMES_PATH = 0.1;

/** The files in which any term occurs, and the weight of each term for choosing a snippet. */
export function scoreFiles(evidence: Evidence, query: Query): { files: Candidate[]; weights: Map<string, number> } {
  const { files, fileCount } = evidence;
  const weights = new Map<string, number>();
  const named = new Map<Candidate, number>();
  for (const [term, importance] of query.terms) {
    const occurrences = evidence.of(term);
    const { holders, weight } = scoreUses(evidence, occurrences, importance);
    weights.set(term, weight);
    scorePaths(evidence, occurrences, importance);
    for (const chunk of occurrences.marked(MARKS.inName))
      chunk.score += (DEFINES_PART + LOOKUP / 2 / query.words) * weight;
    if (!query.names.has(term)) continue;

    const definers = occurrences.marked(MARKS.name);
    const ownership = (importance * rarity(definers.length, fileCount)) / Math.sqrt(definers.length);
    for (const chunk of definers) chunk.score += (DEFINES_NAME + LOOKUP / query.words) * weight;
    for (const file of new Set(definers.map((chunk) => chunk.file))) file.score += ownership;

    // A rare word such as "inspectdb" names a file. A common one such as "models" only happens to.
    const modules = occurrences.marked(MARKS.module);
    const certainty =
      Math.min(1, importance) * (rarity(Math.max(holders, modules.length), fileCount) / rarity(1, fileCount)) ** 2;
    for (const { file } of modules) named.set(file, NAMES_MODULE * certainty);
  }

  let best = 0;
  for (const file of files) for (const chunk of file.chunks) best = Math.max(best, chunk.score + file.score);
  for (const file of files) {
    const bonus =
      best * ((named.get(file) ?? 0) + (isCalled(file, query) ? IS_FILE_NAME : pathMention(file.path, query)));
    for (const chunk of file.chunks) chunk.score += file.score + bonus;
  }
  for (const [chunks, share] of soughtDefinitions(evidence, query))
    for (const chunk of new Set(chunks)) chunk.score += best * share;
  // Its owner's name is all over a member's chunk, and says nothing there.
  if (query.qualified)
    weights.set(
      query.qualified.member,
      sum(weights.values(), (weight) => weight),
    );
  return { files, weights };
}

/** The chunks that define what a short query names, in groups with the share that each earns. */
function soughtDefinitions(
  { of }: Evidence,
  { sought, capitals, qualified }: Query,
): Array<[chunks: CandidateChunk[], share: number]> {
  const definers = (name: string): CandidateChunk[] => of(name).marked(MARKS.name);
  const inSameCase = (name: string): CandidateChunk[] => {
    const capitalised = new Set(of(name).marked(MARKS.capitalName));
    return definers(name).filter((chunk) => capitalised.has(chunk) === capitals.get(name));
  };
  const { owner = "", member = "" } = qualified ?? {};
  const membersBeside = (owners: readonly CandidateChunk[]): CandidateChunk[] => {
    const files = new Set(owners.map(({ file }) => file));
    return definers(member).filter(({ file }) => files.has(file));
  };
  return [
    [[...sought].flatMap(definers), NAMES_DEFINITION],
    [[...capitals.keys()].flatMap(inSameCase), SAME_CASE],
    [membersBeside([...definers(owner), ...of(owner).marked(MARKS.module)]), NAMES_DEFINITION],
    [membersBeside(inSameCase(owner)), NAMES_DEFINITION],
  ];
}

/** BM25 twice: over chunks, and over whole files, since a report's words are often spread through one. */
function scoreUses(
  { fileCount, chunkCount }: Evidence,
  { counted }: Occurrences,
  importance: number,
): { holders: number; weight: number } {
  const weight =
    importance *
    rarity(
      sum(counted, ({ chunks }) => chunks.length),
      chunkCount,
    );
  const inFiles = new Map<Candidate, number>();
  for (const { count, chunks } of counted) {
    for (const chunk of chunks) {
      chunk.score += weight * saturate(count, chunk.length);
      inFiles.set(chunk.file, (inFiles.get(chunk.file) ?? 0) + count);
    }
  }
  const fileWeight = importance * rarity(inFiles.size, fileCount);
  inFiles.forEach((count, file) => {
    file.score += fileWeight * saturate(count, file.length);
  });
  return { holders: inFiles.size, weight };
}

/** Repeats add less and less, and count for less in a long text. */
function saturate(count: number, length: number): number {
  return (count * (SATURATION + 1)) / (count + SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length));
}

function scorePaths({ fileCount }: Evidence, { marked }: Occurrences, importance: number): void {
  const add = (mark: string, share: number): void => {
    const firstChunks = marked(mark);
    for (const { file } of firstChunks) file.score += share * importance * rarity(firstChunks.length, fileCount);
  };
  add(MARKS.inFileName, IN_FILE_NAME);
  add(MARKS.inFolder, IN_FOLDER);
}

/** `readme` means README.md, but `session` more likely means a class than session.py. */
function isCalled({ path }: Candidate, { fileName, wanted }: Query): boolean {
  if (fileName === undefined) return false;
  const spellings = wanted.has("docs") ? [path, path.replace(/\.\w+$/, "")] : [path];
  return spellings.some((spelt) => `/${spelt.toLowerCase()}`.endsWith(`/${fileName}`));
}

/** As in a stack trace or an import. */
function pathMention(path: string, { paths }: Query): number {
  if (paths.size === 0) return 0;
  const lower = path.toLowerCase();
  const name = lower.slice(lower.lastIndexOf("/") + 1);
  return (paths.has(name) ? NAMES_FILE : 0) + (paths.has(moduleSteps(lower).slice(-2).join("/")) ? NAMES_PATH : 0);
}
