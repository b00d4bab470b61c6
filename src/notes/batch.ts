// Reads a batch of notes as people and programs save it: JSON Lines, or one JSON array or object.
import type * as z from "zod";
import { jsonValues } from "../base/documents.ts";
import { AuwaiError } from "../base/errors.ts";
import { readTextWithin } from "../base/files.ts";
import { check } from "../base/schemas.ts";
import { type Draft, decisionLine, findingLine, type NoteKind } from "./model.ts";

export interface BatchEntry {
  /** Where it stands in the batch, for errors. */
  place: string;
  draft: Draft;
}

const MAX_BATCH_BYTES = 64 * 2 ** 20;
const MAX_ENTRIES = 100_000;

const SCHEMAS: Record<NoteKind, z.ZodObject & z.ZodType<Draft>> = { finding: findingLine, decision: decisionLine };

export async function readBatch(kind: NoteKind, name: string, bytes: AsyncIterable<Uint8Array>): Promise<BatchEntry[]> {
  const tooLarge = (limit: string): AuwaiError =>
    new AuwaiError("invalid", `${name} is past the limit of ${limit} for one batch`, "split it into several batches");
  const content = await readTextWithin(bytes, MAX_BATCH_BYTES);
  if (content === undefined) throw tooLarge("64 MiB");

  const fields = Object.keys(SCHEMAS[kind].shape).join(", ");
  const hint = `nothing was recorded; each line is one JSON object with a title, and these are its fields: ${fields}`;
  const invalidAt = (place: string) => (problem: string) =>
    new AuwaiError("invalid", `${name}, ${place}: ${problem}`, hint);

  const entries: BatchEntry[] = [];
  for (const [place, value] of jsonValues(content, invalidAt)) {
    if (entries.length === MAX_ENTRIES) throw tooLarge("100,000 entries");
    const invalid = invalidAt(place);
    entries.push({ place: `${name}, ${place}`, draft: check(SCHEMAS[kind], tidy(value, invalid), invalid) });
  }
  return entries;
}

/** Field names in any letter case; null or empty text for a field that is not set. */
function tidy(value: unknown, invalid: (problem: string) => AuwaiError): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const fields = new Map<string, unknown>();
  for (const [typed, content] of Object.entries(value)) {
    const key = typed.trim().toLowerCase();
    if (fields.has(key)) throw invalid(`"${key}" is given twice`);
    if (content !== null && content !== "") fields.set(key, content);
  }
  return Object.fromEntries(fields);
}
