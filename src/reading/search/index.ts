// Search over source and notes.
export type { Hit } from "./hits.ts";
export type { NoteHit } from "./notes.ts";
export { isIdentifier } from "./query.ts";
export { relevantChunks, type SearchResult, search } from "./search.ts";
