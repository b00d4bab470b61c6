// Findings and decisions, tied to the code that they cite.
export { type Author, personsName } from "./authors.ts";
export { readBatch } from "./batch.ts";
export { type Discarding, discardNotesOf, resolveNote } from "./closing.ts";
export { gatherNotes, noteHomeOf, repositoryWithOwnNotes } from "./home.ts";
export { type CitedFile, category, type Draft, hasTag, type Note, type NoteKind, tagList } from "./model.ts";
export { openNotes } from "./notes.ts";
export { noteHeadline, printNote } from "./printing.ts";
export { type Recorded, type Recording, recordNotes } from "./record.ts";
export { handNotesOver, noteIds, parseNoteId, readNotes, readTaggedRepos, readWords } from "./store.ts";
export type { ReadersCheckout } from "./worktree-refs.ts";
