// An issue as an import sees it, whether it came from the API or from a file.
import * as z from "zod";
import { AuwaiError, formatNumber, MAX_LINE, MAX_PROSE, shorten } from "../../base/index.ts";
import { type IssueComment, plain } from "../../tasks/graph/index.ts";
import type { IssueRef } from "./names.ts";

/** `dropped` is closed as not planned or as a duplicate, or gone from the repository. */
export type IssueState = "open" | "completed" | "dropped";

/** A field that is undefined is unknown, and what was imported before stays. */
export interface Issue {
  number: number;
  nodeId?: string | undefined;
  title: string;
  body?: string | undefined;
  state?: IssueState | undefined;
  labels?: string[] | undefined;
  updatedAt?: string | undefined;
  comments?: IssueComment[] | undefined;
  /** While it stays the same, the comments need not be fetched again. */
  commentsStamp?: string | undefined;
  /** `comments` may be only the first of them. */
  mayLackComments?: boolean | undefined;
  /** The filters left it out, so it gets no new task. */
  isFilteredOut?: boolean | undefined;
  parent?: IssueRef | null | undefined;
  children?: IssueRef[] | undefined;
  blockers?: IssueRef[] | undefined;
}

/** Who a repository is, as far as the source tells. */
export interface Identity {
  host: string;
  name: string;
  githubId?: number | undefined;
  /** The name that it was asked for by, which after a rename is an old one. */
  alias?: string | undefined;
}

/** What one source gave of one repository. */
export interface Batch {
  repository: Identity;
  /** By number. */
  issues: Issue[];
  pullRequests: number;
  /** Every change up to then, to any issue that was imported before, is among `issues`. */
  syncedAt?: string | undefined;
  /** Issues that were open and are no longer anywhere in the repository. */
  gone?: number[] | undefined;
}

export interface Filter {
  state?: "open" | "closed" | "all" | undefined;
  /** All of them. */
  labels: readonly string[];
  milestone?: string | undefined;
  comments: boolean;
}

export interface ImportOptions {
  dryRun: boolean;
  /** Make new tasks for the issues whose tasks were deleted. */
  restore: boolean;
}

const MAX_ISSUES = 50_000;

export function refuseIfTooMany(count: number): void {
  if (count <= MAX_ISSUES) return;
  const message = `that is past the limit of ${formatNumber(MAX_ISSUES)} issues for one import`;
  throw new AuwaiError("past_limit", message, "narrow it with --state, --label or --milestone");
}

/** Text as a task can hold it. Null and absent are empty. */
export const text = z
  .string()
  .nullish()
  .transform((value) => shorten((value ?? "").replaceAll("\0", "").replace(/\r\n?/g, "\n").trim(), MAX_PROSE));

/** A title, a label or a name: one line, with nothing hidden in it. */
export const phrase = text.transform((value) =>
  plain(shorten(value.replace(/[\p{Cc}\u2028\u2029]+/gu, " "), MAX_LINE)),
);

export const time = z
  .string()
  .nullish()
  .transform((value) => (Date.parse(value ?? "") > 0 ? new Date(value as string).toISOString() : undefined));

export const issueNumber = z.int().min(1);

export const labelNames = z
  .array(z.union([z.object({ name: phrase }).transform(({ name }) => name), phrase], "is not a label"))
  .nullish()
  .transform((names) => (names ?? []).filter(Boolean));

export const login = z
  .object({ login: phrase })
  .nullish()
  .transform((user) => user?.login || null);

export function titleOf(number: number, title: string): string {
  return title || `Issue ${number}`;
}

/** Issues that were closed before GitHub kept reasons have none, and it shows them as completed. */
export function stateOfIssue(isClosed: boolean, reason: string | null | undefined): IssueState {
  if (!isClosed) return "open";
  return /^(?:not_planned|duplicate)$/i.test(reason ?? "") ? "dropped" : "completed";
}
