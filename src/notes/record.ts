import { AuwaiError } from "../base/errors.ts";
import { closest, withGuesses } from "../base/spelling.ts";
import type { Database } from "../base/sqlite.ts";
import { digest } from "../base/text.ts";
import type { Scope } from "../workspace/scope.ts";
import { openAvailableSources, resolveRef, type Sources } from "../workspace/sources.ts";
import { stateOf } from "../workspace/state.ts";
import { Anchoring } from "./anchors.ts";
import type { Draft, NoteKind } from "./model.ts";
import { openNotes } from "./notes.ts";
import { idWithFingerprint, insertNote, markResolved, noteIds, retireFingerprint, standingOf } from "./store.ts";

export interface Recorded {
  /** One for each entry, in order. An entry that was there already has its earlier id. */
  ids: string[];
  added: number;
  /** The added notes that cite lines which were never delivered. */
  unread: string[];
}

export interface Recording {
  kind: NoteKind;
  entries: ReadonlyArray<{ draft: Draft; place?: string }>;
  author: string | null;
  wasDelivered(chunkId: string): boolean;
  /** The source as the author has it. A ref to a task's own edits is stale until they are merged. */
  asAuthorSees(sources: Sources): Promise<Sources>;
  /** A batch may be run twice by accident. One note, said again after its twin was closed or went stale, is news. */
  renew?: boolean;
}

/** Records all of the entries or none. Repeating one adds nothing. */
export async function recordNotes(
  scope: Scope,
  { kind, entries, author, wasDelivered, asAuthorSees, renew }: Recording,
): Promise<Recorded> {
  const db = stateOf(scope);
  const sources = await openAvailableSources(scope, entries.some(({ draft }) => draft.refs?.length) ? scope.repos : []);
  const notes = renew ? await openNotes(scope, sources) : undefined;
  const seen = await asAuthorSees(sources);
  const anchoring = new Anchoring();
  const recorded: Recorded = { ids: [], added: 0, unread: [] };

  const record = (draft: Draft): string => {
    const fingerprint = fingerprintOf(kind, draft);
    // Before refs are resolved: a repeated batch may cite chunks that have changed since.
    const earlier = idWithFingerprint(db, fingerprint);
    const [twin] = (earlier && notes?.read([earlier])) || [];
    if (earlier && (!twin || (twin.status === "current" && !twin.stale))) return earlier;
    if (twin) retireFingerprint(db, twin.id);
    const replaced = twin?.status === "current" ? twin.id : draft.supersedes;
    const supersedes = replaced === undefined ? null : replaceable(db, kind, replaced);
    const refs = (draft.refs ?? []).map((ref) => {
      const passage = resolveRef(seen, ref);
      return { ...anchoring.anchor(passage), unread: !passage.chunks.every(({ id }) => wasDelivered(id)) };
    });
    const id = insertNote(db, { kind, draft, fingerprint, supersedes, author, refs });
    recorded.added++;
    if (refs.some(({ unread }) => unread)) recorded.unread.push(id);
    return id;
  };

  db.transaction(() => {
    for (const { draft, place } of entries) {
      try {
        recorded.ids.push(record(draft));
      } catch (error) {
        if (!(error instanceof AuwaiError) || place === undefined) throw error;
        throw new AuwaiError(error.code, `${place}: ${error.message}`, `nothing was recorded; ${error.hint}`);
      }
    }
  });
  return recorded;
}

export function resolveNote(scope: Scope, kind: NoteKind, id: string, resolution: string | null): string {
  const db = stateOf(scope);
  return db.transaction(() => {
    const found = replaceable(db, kind, id);
    markResolved(db, found, resolution);
    return found;
  });
}

/** The id of a note that exists and that no other has replaced. */
function replaceable(db: Database, kind: NoteKind, id: string): string {
  const standing = standingOf(db, kind, id);
  if (!standing) {
    const hint = withGuesses(closest(id, noteIds(db, kind, "all")), `auwai ${kind} list --all shows their ids`);
    throw new AuwaiError("not_found", `there is no ${kind} "${id}"`, hint);
  }
  if (standing.supersededBy === null) return standing.id;
  throw new AuwaiError(
    "refused",
    `${standing.id} is superseded by ${standing.supersededBy}`,
    `name ${standing.supersededBy} instead`,
  );
}

function fingerprintOf(kind: NoteKind, draft: Draft): string {
  const { title, content, rationale, category, tags = [], refs = [], alternatives = [], supersedes } = draft;
  const body = content ?? rationale ?? "";
  return digest(
    JSON.stringify([kind, title, body, category, tags.toSorted(), refs, alternatives, supersedes?.toUpperCase()]),
    32,
  );
}
