// Turns the refs that an author types into anchors, in the checkout that the author has.
import { join } from "node:path";
import { askGit, offline } from "../../base/git/index.ts";
import { AuwaiError, statsOf } from "../../base/index.ts";
import { addingRepo, isWorkspace } from "../../workspace/index.ts";
import {
  callersTask,
  checkoutsOfTask,
  chunksOfFile,
  openAvailableSources,
  type Passage,
  qualify,
  type RepoIndex,
  resolveRef,
  type Sources,
} from "../index/index.ts";
import { type Anchor, Anchoring } from "./anchors.ts";
import type { Author } from "./authors.ts";
import { noteHomeOf } from "./home.ts";
import { Lines } from "./quotes.ts";
import type { NewRef } from "./store.ts";

export interface Citing {
  author: Author;
  wasDelivered(chunkId: string): boolean;
  /** Inside a task, its worktrees stand in for the user's checkouts. */
  asAuthorSees(sources: Sources): Promise<Sources>;
}

export async function openCiting(
  sources: Sources,
  { author, wasDelivered, asAuthorSees }: Citing,
): Promise<(ref: string) => Promise<NewRef>> {
  const { scope, toRef } = noteHomeOf(sources.scope);
  const seen = await asAuthorSees(sources);
  const checkouts = isWorkspace(scope) ? checkoutsOfTask(scope, callersTask(scope)) : [];
  const usersOwn = scope === sources.scope || checkouts.length === 0 ? sources : await openAvailableSources(scope);
  const [inAuthors, inUsers, isNewSince] = [new Anchoring(), new Anchoring(), comparerWithCommits()];

  const wasEditedInPlace = async ({ index, path }: Passage, anchor: Anchor): Promise<boolean> =>
    author.editsSince !== undefined &&
    (statsOf(join(index.repo.path, path))?.mtimeMs ?? 0) >= author.editsSince &&
    isNewSince("HEAD", index, path, anchor);

  return async (ref) => {
    const passage = resolveRef(seen, ref);
    const file = toRef({ repo: passage.index.repo.name, path: passage.path });
    if (!file) {
      const message = `${passage.path} is not part of the workspace ${scope.name}, which holds this folder's notes`;
      throw new AuwaiError("no_file", message, addingRepo(scope));
    }
    const anchor = { ...inAuthors.anchor(passage), ...file };
    const isRead = passage.chunks.every(({ id }) => wasDelivered(id));
    const checkout = checkouts.find(({ repo }) => repo === file.repo);
    const index = checkout && usersOwn.indexes.find(({ repo }) => repo.name === file.repo);
    if (!index) return { ...anchor, task: null, unread: !isRead && !(await wasEditedInPlace(passage, anchor)) };

    // What is stored always describes the user's checkout. Text that it lacks is on the task's branch.
    const stored = inUsers.follow(index, anchor, "");
    if (!stored.stale)
      return { ...stored, task: null, unread: !isRead && !chunkIdsAt(index, stored).every(wasDelivered) };
    const isKnown = isRead || (await isNewSince(checkout.startCommit, passage.index, passage.path, anchor));
    return { ...stored, task: checkout.task, unread: !isKnown };
  };
}

function chunkIdsAt(index: RepoIndex, { path, startLine, endLine }: Anchor): string[] {
  return chunksOfFile(index.db, path)
    .filter((chunk) => chunk.startLine <= endLine && chunk.endLine >= startLine)
    .map((chunk) => qualify(index, chunk).id);
}

const MAX_REMEMBERED_FILES = 256;

/** Text that was not there when an author began is the author's own, and needs no delivery to be known. */
function comparerWithCommits(): (commit: string, index: RepoIndex, path: string, anchor: Anchor) => Promise<boolean> {
  const earlier = new Map<string, Lines>();
  return async (commit, { repo }, path, anchor) => {
    const key = `${repo.name}:${path}`;
    if (earlier.size === MAX_REMEMBERED_FILES) earlier.clear();
    const lines =
      earlier.get(key) ?? new Lines((await askGit(offline(repo), ["cat-file", "blob", `${commit}:./${path}`])) ?? "");
    earlier.set(key, lines);
    return lines.find(anchor) === undefined;
  };
}
