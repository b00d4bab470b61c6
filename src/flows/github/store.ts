// What the last import saw: which task each issue became, and the values that the next import merges against.
import type { Database } from "../../base/index.ts";
import type { Identity, Issue, IssueState } from "./issue.ts";
import type { IssueRef } from "./names.ts";

export interface KnownRepository {
  id: number;
  host: string;
  name: string;
  githubId: number | null;
  syncedAt: string | null;
}

export interface Imported {
  repository: number;
  number: number;
  nodeId: string | null;
  /** Null once the task has been deleted. */
  task: number | null;
  titleDigest: string;
  bodyDigest: string;
  state: IssueState;
  updatedAt: string | null;
  commentsStamp: string | null;
  /** Its links on GitHub, made or not. Null for `children` means unknown. */
  parent: IssueRef | null;
  children: IssueRef[] | null;
  blockers: IssueRef[];
  /** The dependencies that an import gave its task, by task number. Any others are the user's. */
  linked: number[];
  seenAt: string;
}

const REPOSITORY = "'id', id, 'host', host, 'name', name, 'githubId', github_id, 'syncedAt', synced_at";
const IMPORTED = `'repository', repository, 'number', number, 'nodeId', node_id, 'task', task, 'titleDigest', title_digest,
  'bodyDigest', body_digest, 'state', state, 'updatedAt', updated_at, 'commentsStamp', comments_stamp, 'parent', parent,
  'children', json(children), 'blockers', json(blockers), 'linked', json(linked), 'seenAt', seen_at`;

export function readRepositories(db: Database): KnownRepository[] {
  return db.objects(REPOSITORY, "FROM github_repositories");
}

/** By a name that it has now, or had. */
export function repositoryNamed(db: Database, host: string, name: string): number | undefined {
  return db.column<number>("SELECT repository FROM github_names WHERE host = ? AND name = ?", host, name)[0];
}

/**
 * GitHub's id decides, since a name can pass to another repository. A file gives no such id, so then a name does,
 * or else the id of one of its issues.
 */
export function findRepository(
  db: Database,
  identity: Identity,
  issues: readonly Issue[],
): KnownRepository | undefined {
  const { host, name, alias = name, githubId } = identity;
  const onHost = readRepositories(db).filter((known) => known.host === host);
  const possible = onHost.filter((known) => githubId === undefined || known.githubId === null);
  const named = (each: string): KnownRepository | undefined =>
    possible.find(({ id }) => id === repositoryNamed(db, host, each));
  const holds = ({ id }: KnownRepository, { number, nodeId }: Issue): boolean =>
    nodeId !== undefined &&
    db.get("SELECT 1 FROM github_issues WHERE repository = ? AND number = ? AND node_id = ?", id, number, nodeId) !==
      undefined;
  return (
    onHost.find((known) => known.githubId === githubId) ??
    named(name) ??
    named(alias) ??
    possible.find((known) => issues.some((issue) => holds(known, issue)))
  );
}

export function insertRepository(db: Database, { host, name }: Identity): KnownRepository {
  return { id: db.insert("github_repositories", { host, name }), host, name, githubId: null, syncedAt: null };
}

export function saveRepository(db: Database, { id, ...fields }: KnownRepository, names: readonly string[]): void {
  db.update("github_repositories", { id }, fields);
  for (const name of names) db.run("INSERT OR REPLACE INTO github_names VALUES (?, ?, ?)", fields.host, name, id);
}

/** Of one repository, or of all. */
export function readImported(db: Database, repository?: number): Imported[] {
  const from = "FROM github_issues WHERE repository = coalesce(?, repository) ORDER BY repository, number";
  return db.objects(IMPORTED, from, repository ?? null);
}

export function saveImported(db: Database, imported: Imported): void {
  db.run("DELETE FROM github_issues WHERE repository = ? AND number = ?", imported.repository, imported.number);
  db.insert("github_issues", { ...imported });
}
