import { sum } from "../base/collections.ts";
import type { Note } from "../notes/model.ts";
import { rarity, termsOf } from "../repo/terms.ts";

/** Most relevant to `subject` first, by the rarity of the words that they share. Equals keep their order. */
export function rankByRelevance(notes: readonly Note[], subject: string): Note[] {
  const wanted = new Set(termsOf(subject));
  const holders = new Map<string, number>();
  const matches = notes.map((note) => {
    const text = [note.title, note.body, note.category, ...note.tags, ...note.refs.map(({ path }) => path)].join(" ");
    const shared = new Set(termsOf(text).filter((term) => wanted.has(term)));
    for (const term of shared) holders.set(term, (holders.get(term) ?? 0) + 1);
    return { note, shared };
  });
  return matches
    .map(({ note, shared }) => ({ note, score: sum(shared, (term) => rarity(holders.get(term) ?? 0, notes.length)) }))
    .sort((a, b) => b.score - a.score)
    .map(({ note }) => note);
}
