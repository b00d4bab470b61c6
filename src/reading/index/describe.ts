// From one file on disk to its entry in the index. It touches no database, so any thread can run it.

import {
  type FileRole,
  guessKind,
  hashOf,
  loadSource,
  roleOf,
  type Source,
  secretValues,
} from "../../base/file-kinds/index.ts";
import { findSecrets, maskSpan } from "../../base/index.ts";
import { cutFile } from "./chunker.ts";
import { definedNames } from "./definitions.ts";
import type { FileEntry, Known } from "./index-store.ts";
import { SKIPPED } from "./stamps.ts";
import { holderOf } from "./vendoring.ts";

/** A file that may have changed. */
export interface Suspect {
  root: string;
  path: string;
  stamp: string;
  known: Known | undefined;
  /** For an overlay: the same path in its base. */
  inBase: Known | undefined;
}

/** Why an overlay holds no text for a file. */
export const SHARED = "the same as in the base";

/** Undefined when the index has it right already. */
export function describeFile({ root, path, stamp, known, inBase }: Suspect): FileEntry | undefined {
  const source = stamp.startsWith(SKIPPED) ? { skipped: stamp.slice(SKIPPED.length) } : loadSource(root, path);
  const role = roleOf(path);
  const blank = { path, stamp, role, kind: "source" as const, holder: null, lines: 0, secrets: [], chunks: [] };
  if ("skipped" in source) {
    return known?.skipped === source.skipped ? undefined : { ...blank, ...source, hash: null, notice: null };
  }
  const content = { hash: hashOf(source), notice: source.notice };
  const skipped = inBase && hasSameText(inBase, content) ? SHARED : null;
  if (known && hasSameText(known, content) && known.skipped === skipped) return undefined;
  const holder = holderOf(source.text);
  return { ...blank, ...content, skipped, holder, ...(skipped === null && describeText(path, source, role)) };
}

export function hasSameText(one: Known, other: Pick<Known, "hash" | "notice">): boolean {
  return one.hash === other.hash && one.notice === other.notice;
}

function describeText(
  path: string,
  { text }: Source,
  role: FileRole,
): Pick<FileEntry, "kind" | "lines" | "secrets" | "chunks"> {
  const secrets = findSecrets(text, path, secretValues(path, text));
  const chunks = cutFile(path, text).map((cut) => {
    const masked = maskSpan(text, [cut.start, cut.end], secrets);
    const { id, start, end, startLine, endLine } = cut;
    return { id, start, end, startLine, endLine, text: masked, names: role === "docs" ? [] : definedNames(masked) };
  });
  return { kind: guessKind(path, text, role), lines: chunks.at(-1)?.endLine ?? 0, secrets, chunks };
}
