// Durable JSON files. Each carries a format version, and is replaced whole or not at all.
import { existsSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import { AuwaiError, messageOf, newerFormat } from "./errors.ts";
import { readText } from "./files.ts";
import { check } from "./schemas.ts";

export interface DocumentFormat<T> {
  version: number;
  schema: z.ZodType<T>;
  /** What to do when the file cannot be read. */
  hint: string;
}

const versioned = z.looseObject({ version: z.int() });

export function readDocument<T>(path: string, format: DocumentFormat<T>): T | undefined {
  if (!existsSync(path)) return undefined;
  const invalid = (problem: string): AuwaiError => new AuwaiError("invalid", `${path}: ${problem}`, format.hint);
  const { version, ...content } = check(versioned, parseJson(readText(path), invalid), invalid);
  if (version > format.version) throw newerFormat(path, version, format.version);
  return check(format.schema, content, invalid);
}

export function writeDocument<T>(path: string, format: DocumentFormat<T>, content: T): void {
  writeFileAtomic.sync(path, `${JSON.stringify({ version: format.version, ...content }, null, 2)}\n`);
}

export function parseJson(text: string, invalid: (problem: string) => AuwaiError): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw invalid(`not valid JSON (${messageOf(error).replace(/\s+/g, " ")})`);
  }
}
