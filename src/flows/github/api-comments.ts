// Comments can be listed for one issue, or for a whole repository. The second is often far fewer requests.
import * as z from "zod";
import type { Host } from "../../base/index.ts";
import type { IssueComment } from "../../tasks/graph/index.ts";
import { type Client, PAGE_SIZE } from "./client.ts";
import { login, text, time } from "./issue.ts";

const fields = z.object({ user: login, created_at: time, body: text });
const placed = fields.extend({ id: z.number(), issue_url: z.string() });

function toComment({ user, created_at, body }: z.output<typeof fields>): IssueComment {
  return { author: user, createdAt: created_at ?? null, body };
}

export const comment = fields.transform(toComment);

export interface Thread {
  number: number;
  /** Of the issue. No comment on it is older. */
  createdAt: string | undefined;
  length: number;
}

/** For fewer threads, asking what the other way would cost is not worth a request. */
const MIN_THREADS = 20;
/** GitHub ends this list there. */
const MAX_PAGES = 300;

/**
 * Hands over each of `threads` that one pass over all comments finds whole. There is no pass when it would take more
 * requests than it saves, since it goes through the comments of other issues and of pull requests too.
 */
export async function sweepComments<T extends Thread>(
  { progress }: Host,
  client: Client,
  name: string,
  threads: readonly T[],
  found: (thread: T, comments: IssueComment[]) => void,
): Promise<void> {
  if (threads.length < MIN_THREADS) return;
  const path = `/repos/${name}/issues/comments`;
  const query = { since: threads.map(({ createdAt = "" }) => createdAt).sort()[0] || undefined };
  const total = await client.count(path, query);
  // A pass that the rate limit cut off would begin at its first page again, and might never end.
  if (!total || total / PAGE_SIZE > Math.min(threads.length / 2, MAX_PAGES, client.remainingRequests)) return;

  const open = new Map(threads.map((thread) => [thread.number, { thread, byId: new Map<number, IssueComment>() }]));
  let done = 0;
  for await (const each of client.each(path, placed, query)) {
    progress({ label: "Fetching comments", done: Math.min(++done, total), total, unit: "comments" });
    const entry = open.get(Number(each.issue_url.split("/").at(-1)));
    if (!entry || entry.byId.set(each.id, toComment(each)).size < entry.thread.length) continue;
    open.delete(entry.thread.number);
    found(entry.thread, [...entry.byId.values()]);
  }
}
