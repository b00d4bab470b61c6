import * as z from "zod";
import { commaList, line, list, prose } from "../../base/index.ts";

export type NoteKind = "finding" | "decision";
export type NoteStatus = "current" | "resolved" | "superseded";

/** A list, or its one entry without the brackets. */
function oneOrMany<T extends z.ZodType>(schema: T): z.ZodPreprocess<T> {
  return z.preprocess((value) => (typeof value === "string" ? [value] : value), schema);
}

/** Tags are compared in lower case. */
export const tagList = commaList.transform((tags) => [...new Set(tags.map((tag) => tag.toLowerCase()))]);
export const category = line.toLowerCase();

const common = {
  title: line,
  tags: oneOrMany(tagList).optional(),
  refs: oneOrMany(list(prose)).optional(),
  supersedes: line.optional(),
};

export const findingLine = z.strictObject({ ...common, content: prose.optional(), category: category.optional() });

export const decisionLine = z.strictObject({
  ...common,
  rationale: prose.optional(),
  alternatives: oneOrMany(list(prose)).optional(),
});

/** A finding or a decision as its author gives it. */
export type Draft = z.output<typeof findingLine> & z.output<typeof decisionLine>;

export interface CitedFile {
  repo: string;
  path: string;
}

export interface NoteRef extends CitedFile {
  startLine: number;
  endLine: number;
  /** The text that it pointed at has changed or gone. */
  stale: boolean;
  /** Set while the text is on this task's branch, and not in the reader's checkout. The lines are those there. */
  task: string | null;
}

export interface Note {
  id: string;
  kind: NoteKind;
  title: string;
  /** A finding's content, or a decision's rationale. */
  body: string;
  category: string | null;
  tags: string[];
  alternatives: string[];
  refs: NoteRef[];
  status: NoteStatus;
  stale: boolean;
  /** When it was recorded, some lines that it cites had never been delivered. */
  unread: boolean;
  supersedes: string | null;
  supersededBy: string | null;
  /** Each reason that was given for closing it, oldest first. */
  resolution: string | null;
  /** Its task's work was sent back after it was recorded, and has not been approved since. */
  rejected: boolean;
  /** Its task's work was thrown away, which closed it. */
  discarded: boolean;
  /** A task's id, a reader's session, or a person's name. */
  author: string | null;
  createdAt: string;
}

/** A category is one more tag, which is how it spans repositories. */
export function hasTag(note: Note, tag: string): boolean {
  return note.category === tag || note.tags.includes(tag);
}
