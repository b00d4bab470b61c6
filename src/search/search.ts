// One search over source and notes, by words, by an exact phrase or by a regular expression.
import { openIfUnchanged } from "../repo/chunk-text.ts";
import { globMatcher } from "../repo/globs.ts";
import { type Chunk, chunkAtRow } from "../repo/index-store.ts";
import { layersOf, type RepoIndex } from "../repo/indexer.ts";
import type { Sources } from "../workspace/sources.ts";
import { bestSpot, type Hit, type Spot, toHit } from "./hits.ts";
import { type NoteHit, searchNotes } from "./notes.ts";
import { inOrder } from "./order.ts";
import { type Pattern, phrasePattern, regexPattern } from "./patterns.ts";
import { parseQuery, type Query } from "./query.ts";
import { scoreFiles } from "./ranking.ts";
import { scanLayer } from "./scanning.ts";

export interface SearchRequest {
  query: string;
  limit: number;
  regex?: boolean | undefined;
  exact?: boolean | undefined;
  /** Names of repositories. */
  repo?: readonly string[] | undefined;
  /** Globs. */
  path?: readonly string[] | undefined;
  only?: "source" | "notes" | undefined;
}

export interface SearchResult {
  hits: Hit[];
  /** More chunks match than the limit allows. */
  more: boolean;
  notes: NoteHit[];
}

type Filter = (repo: string, path: string) => boolean;

/** Beside source, a few notes are enough. */
const NOTES_BESIDE_SOURCE = 3;

const RELEVANT_CHUNKS = 8;
/** Of the best score. Weaker matches would only distract. */
const RELEVANT_SHARE = 0.4;
/** Fewer than a search takes, since every start waits for this. */
const RELEVANT_TERMS = 60;

/** `seen` are the sources as the caller has them, which inside a task are not the user's own. */
export async function search(own: Sources, seen: Sources, request: SearchRequest): Promise<SearchResult> {
  const { limit, only, repo = [], path = [] } = request;
  const pattern = patternOf(request);
  const query = parseQuery(request.query);
  if (!pattern && query.terms.size === 0)
    own.scope.host.warn("this query has no words; to find it as it is, pass --exact");
  const isWanted = filterFor(seen, request);
  const layers = seen.indexes.flatMap(layersOf);

  let found: Pick<SearchResult, "hits" | "more"> = { hits: [], more: false };
  if (only !== "notes") {
    found = await (pattern ? byPattern(layers, pattern, isWanted, limit) : byWords(layers, query, isWanted, limit));
  }
  if (only === "source") return { ...found, notes: [] };
  const notes = await searchNotes(own, {
    query,
    pattern,
    limit: only === "notes" ? limit : Math.min(limit, NOTES_BESIDE_SOURCE),
    isWanted: repo.length + path.length > 0 ? (ref) => isWanted(ref.repo, ref.path) : undefined,
  });
  return { ...found, notes };
}

/** The chunks most relevant to a task. `repos` are those that it works on; with none, all. */
export async function relevantChunks({ indexes }: Sources, subject: string, repos: readonly string[]): Promise<Hit[]> {
  const isWanted: Filter = (repo) => repos.length === 0 || repos.includes(repo);
  const { hits } = await byWords(indexes, parseQuery(subject, RELEVANT_TERMS), isWanted, RELEVANT_CHUNKS);
  return hits.filter(({ score }) => score >= (hits[0] as Hit).score * RELEVANT_SHARE);
}

/** Quotes mean a phrase only around all of a query. A pasted report is full of them, and they are text there. */
function patternOf({ query, regex, exact }: SearchRequest): Pattern | undefined {
  if (regex) return regexPattern(query);
  const phrase = exact ? query.trim() : /^\s*"([^"]*)"\s*$/.exec(query)?.[1]?.trim();
  return phrase ? phrasePattern(phrase) : undefined;
}

function filterFor({ scope, indexes }: Sources, { repo = [], path: globs = [] }: SearchRequest): Filter {
  const matchers = new Map(
    indexes.map(({ repo: { name }, listing }) => {
      const isNamed = repo.length === 0 || repo.includes(name);
      if (!isNamed || globs.length === 0) return [name, () => isNamed];
      return [
        name,
        globMatcher(
          name,
          listing.paths.map((path) => ({ path })),
          globs,
        ),
      ];
    }),
  );
  const isWanted: Filter = (name, path) => matchers.get(name)?.(path) ?? false;
  if (
    globs.length > 0 &&
    !indexes.some((index) => index.listing.paths.some((path) => isWanted(index.repo.name, path)))
  ) {
    scope.host.warn(`no file matches ${globs.join(", ")}`);
  }
  return isWanted;
}

async function byWords(
  layers: readonly RepoIndex[],
  query: Query,
  isWanted: Filter,
  limit: number,
): Promise<Pick<SearchResult, "hits" | "more">> {
  const { files, weights } = scoreFiles(layers, query);
  const ordered = await inOrder(
    files.filter(({ layer, path }) => isWanted(layer.repo.name, path)),
    query,
  );
  const hits = ordered
    .slice(0, limit)
    .flatMap(({ file: { layer }, chunk, score }) =>
      hitIn(layer, chunkAtRow(layer.db, chunk.row), score, (text) => bestSpot(text, weights, query)),
    );
  return { hits, more: ordered.length > limit };
}

async function byPattern(
  layers: readonly RepoIndex[],
  pattern: Pattern,
  isWanted: Filter,
  limit: number,
): Promise<Pick<SearchResult, "hits" | "more">> {
  const files = layers.flatMap((layer) => scanLayer(layer, pattern, (path) => isWanted(layer.repo.name, path)));
  const ordered = await inOrder(files, { wanted: new Set(), wantedNames: new Set() });
  const hits = ordered
    .slice(0, limit)
    .flatMap(({ file, chunk: { chunk, offset }, score }) =>
      hitIn(file.layer, chunk, score, (text) => ({ text, offset })),
    );
  return { hits, more: ordered.length > limit };
}

/** Nothing, if the file has changed in the meantime. */
function hitIn(layer: RepoIndex, chunk: Chunk | undefined, score: number, spotIn: (text: string) => Spot): Hit[] {
  const file = chunk && openIfUnchanged(layer, chunk.path);
  return file ? [toHit(layer, chunk, score, spotIn(file.maskedText(chunk)))] : [];
}
