// Lists a repository's issues through the API.
import * as z from "zod";
import { AuwaiError, someOf } from "../../base/index.ts";
import { stateOf, type Workspace } from "../../workspace/index.ts";
import { fetchDetails, type Listed } from "./api-details.ts";
import type { Client } from "./client.ts";
import * as fields from "./issue.ts";
import { type Batch, type Filter, type ImportOptions, refuseIfTooMany, stateOfIssue, titleOf } from "./issue.ts";
import { isSameName, refFromUrl } from "./names.ts";
import { fetchRepository } from "./repository.ts";
import { findRepository, type Imported, readImported } from "./store.ts";

const entry = z.object({
  number: fields.issueNumber,
  node_id: fields.phrase,
  title: fields.phrase,
  body: fields.text,
  state: z.string(),
  state_reason: z.string().nullish(),
  labels: fields.labelNames,
  created_at: fields.time,
  updated_at: fields.time,
  comments: z.int().nullish(),
  pull_request: z.object({}).nullish(),
  parent_issue_url: z.string().nullish(),
  sub_issues_summary: z.object({ total: z.int() }).nullish(),
  // The shorter name counts only the blockers that are open.
  issue_dependencies_summary: z.object({ total_blocked_by: z.int().optional(), blocked_by: z.int() }).nullish(),
});

/** An issue may reach GitHub's lists some time after its `updated_at`. */
const LAG_MS = 5 * 60_000;

export async function fetchIssues(
  workspace: Workspace,
  client: Client,
  asked: string,
  request: Filter & ImportOptions,
): Promise<Batch> {
  const db = stateOf(workspace);
  const repository = { ...(await fetchRepository(client, asked)), alias: asked };
  const syncedAt = new Date(client.now.getTime() - LAG_MS).toISOString();
  const path = `/repos/${repository.name}`;
  const listed = new Map<number, Listed>();

  /** Newest first, so the first number tells how far there is to go. Returns the count of pull requests. */
  const list = async (
    query: Record<string, string | undefined>,
    wanted: (number: number) => boolean,
  ): Promise<number> => {
    const pullRequests = new Set<number>();
    let total = 0;
    for await (const each of client.each(`${path}/issues`, entry, query)) {
      if (each.pull_request) pullRequests.add(each.number);
      else if (wanted(each.number)) listed.set(each.number, toListed(each));
      refuseIfTooMany(listed.size);
      total = Math.max(total, each.number);
      workspace.host.progress({
        label: `Listing ${repository.name}`,
        done: total - each.number + 1,
        total,
        unit: "issues",
      });
    }
    return pullRequests.size;
  };

  const { state = "open", labels, milestone } = request;
  const query = {
    state,
    labels: labels.join(",") || undefined,
    milestone: milestone && (await milestoneNumber(client, path, milestone)),
  };
  const pullRequests = await list(query, () => true);

  // A task stays up to date when its issue leaves the filter, as it does by being closed.
  const issues = [...listed.values()].map(({ issue }) => issue);
  const known = findRepository(db, repository, issues);
  const before = new Map((known ? readImported(db, known.id) : []).map((each) => [each.number, each]));
  const isMissing = ({ number, task }: Imported): boolean => task !== null && !listed.has(number);
  const isUnfiltered = !query.labels && !query.milestone;
  const isWhole = isUnfiltered && state === "all";
  const listKnown = (since?: string): Promise<number> => list({ state: "all", since }, (number) => before.has(number));
  const vanished = (): Imported[] =>
    [...before.values()].filter(
      (each) => isMissing(each) && each.state === "open" && isUnfiltered && state !== "closed",
    );
  const since = known?.syncedAt ?? undefined;
  if (!isWhole && [...before.values()].some(isMissing)) await listKnown(since);
  // Clocks differ and lists lag, so only a list of everything shows that an issue is gone.
  if (!isWhole && since && vanished().length > 0) await listKnown();

  const ordered = [...listed.values()].sort((a, b) => a.issue.number - b.issue.number);
  await fetchDetails(workspace, client, { ...request, repository, before }, ordered);
  return {
    repository,
    issues: ordered.map(({ issue }) => issue),
    pullRequests,
    syncedAt,
    gone: vanished().map(({ number }) => number),
  };
}

function toListed(each: z.output<typeof entry>): Listed {
  const { number, issue_dependencies_summary: dependencies } = each;
  return {
    issue: {
      number,
      nodeId: each.node_id || undefined,
      title: titleOf(number, each.title),
      body: each.body,
      state: stateOfIssue(each.state === "closed", each.state_reason),
      labels: each.labels,
      updatedAt: each.updated_at,
      parent: refFromUrl(each.parent_issue_url ?? "") ?? null,
    },
    createdAt: each.created_at,
    counts: {
      comments: each.comments ?? 0,
      children: each.sub_issues_summary?.total,
      blockers: dependencies?.total_blocked_by ?? dependencies?.blocked_by,
    },
  };
}

/** The API takes only a number, * or none. A title wins over a number, since one can be "2027". */
async function milestoneNumber(client: Client, path: string, given: string): Promise<string> {
  if (given === "*" || given === "none") return given;
  const milestone = z.object({ number: z.int(), title: fields.phrase });
  const milestones = await client.all(`${path}/milestones`, milestone, { state: "all" });
  const found =
    milestones.find(({ title }) => isSameName(title, given)) ?? milestones.find(({ number }) => `${number}` === given);
  if (found) return String(found.number);
  const titles = milestones.map(({ title }) => JSON.stringify(title));
  const hint = titles.length > 0 ? `the milestones are: ${someOf(titles, 20)}` : "the repository has none";
  throw new AuwaiError("no_match", `there is no milestone "${given}"`, hint);
}
