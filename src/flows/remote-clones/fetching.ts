// Bringing a remote clone's work into the task's worktrees. The caller holds the task's lock.

import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Capture } from "../../agents/environments/remote/runner/index.ts";
import {
  askGit,
  type CheckoutState,
  captureState,
  commitTree,
  type GitFolder,
  git,
  type Head,
  isAncestor,
  isSameState,
  lastingCommit,
  mergeTrees,
  objectsOf,
  restoreFiles,
  splitNul,
  tryGit,
  withSpareIndex,
  worktreeHead,
} from "../../base/git/index.ts";
import { AuwaiError, check, displayPath, list } from "../../base/index.ts";
import { rescueCommit } from "../../tasks/cleanup/index.ts";
import {
  byproductsOf,
  isPresent,
  type Located,
  locatedWorktrees,
  makeWayFor,
  mayBeWork,
  saveWorktree,
  selectWork,
  type Worktree,
} from "../../tasks/worktrees/index.ts";
import { recordLeftOut } from "./left-out.ts";
import { fetchLfs } from "./lfs.ts";
import { moveObjects } from "./packs.ts";
import type { RemoteClone } from "./remote-clone.ts";

const objectId = z.string().regex(/^(?:[\da-f]{40}|[\da-f]{64})$/);
const capture: z.ZodType<Capture | null> = z
  .object({
    state: z.object({
      head: objectId,
      tree: objectId,
      merging: objectId.nullable(),
      unmerged: z.array(z.string().regex(/^\d{6} [\da-f]{40,64} [123]\t[^\0]+$/)),
    }),
    oddity: z.string().max(1000).nullable(),
    tips: list(objectId),
    unmergeable: z.array(z.string()),
    installed: z.array(z.string()),
    ignored: objectId.nullable(),
  })
  .nullable();

export interface Fetching {
  /** Programs may still be running there: take only what can be taken cleanly, and expect more. */
  inPassing?: boolean;
  /** Ignored files, other branches and stashes too, since the clones are about to go. */
  everything?: boolean;
}

/** Gives what could not go onto the task's branch, in words. Unless it is `inPassing`, that work is on branches of its own. */
export async function fetchWork(remoteClone: RemoteClone, options: Fetching = {}): Promise<string[]> {
  const { workspace, remote } = remoteClone;
  const troubles: string[] = [];
  const unmergeable: string[] = [];
  const installed: Array<[string, string]> = [];
  for (const located of await locatedWorktrees(workspace, remoteClone.task)) {
    const { name } = located.repo;
    if (!remoteClone.sharedState(name)) continue;
    const reply = await remote.link.call("capture", {
      path: remoteClone.cloneOf(name),
      everything: options.everything ?? false,
    });
    const found = check(
      capture,
      reply,
      (problem) => new AuwaiError("damaged", `the runner in ${remote.link.name} is damaged: ${problem}`, "try again"),
    );
    if (!found && remoteClone.record.standing !== "fetched")
      workspace.host.warn(
        `the clone of ${name} is gone from ${remote.link.name}, with any work that had not been fetched`,
      );
    if (!found) continue;
    unmergeable.push(...found.unmergeable.map((path) => displayPath(`${name}:${path}`)));
    for (const path of found.installed) installed.push([name, path]);
    troubles.push(...(await take(remoteClone, located, found, options)));
  }
  await recordLeftOut(remoteClone, installed);
  remoteClone.save({ unmergeable, ...(!options.inPassing && { standing: "fetched" }) });
  return troubles;
}

/** Files that are left out of commits travel too, so that they can be reviewed here and are not lost there. */
export async function stateOfWorktree(worktree: Worktree, head: Head): Promise<CheckoutState> {
  return captureState(worktree, head, await selectWork(worktree, head, (_, as) => mayBeWork(as)));
}

async function take(
  remoteClone: RemoteClone,
  { repo, worktree }: Located,
  found: Capture,
  { inPassing }: Fetching,
): Promise<string[]> {
  const { task, remote } = remoteClone;
  const { state, tips, ignored } = found;
  const shared = remoteClone.sharedState(repo.name);
  const isNew = !isSameState(state, shared);
  if (!isNew && tips.length === 0 && !ignored) return [];
  const subject = `the clone of ${repo.name} in ${remote.link.name}`;
  if (inPassing && found.oddity) return [`${subject} ${found.oddity}`];
  const wanted = [...objectsOf(state), ...tips, ...(ignored ? [ignored] : [])];
  const objects = { wanted, had: shared ? [shared.head] : [] };
  await moveObjects("fetch", repo, remote, remoteClone.cloneOf(repo.name), objects);
  await fetchLfs(remote.link, repo, remoteClone.cloneOf(repo.name), objects);

  const head = isPresent(worktree) ? await worktreeHead(worktree) : undefined;
  const own = head?.branch === task.branch ? head : undefined;
  const obstacle =
    found.oddity ??
    (remoteClone.record.standing === "bypassed" ? "holds work from before the task went on elsewhere" : undefined) ??
    (own ? undefined : "has no worktree here to go to");
  const isTaken = !isNew || (own && !obstacle && (await apply(remoteClone, worktree, own, state)));
  const why = isTaken ? "holds more than its branch" : (obstacle ?? "conflicts with edits that were made here");
  if (!isTaken && inPassing) return [`${subject} ${why}`];

  const commits = [...tips, ...(isTaken ? [] : [await commitOf(repo, state)])];
  if (ignored && !(own && (await placeFiles(worktree, own, ignored))))
    commits.push(await commitTree(repo, ignored, [], `Ignored files of ${task.id}`));
  const branches: string[] = [];
  for (const commit of new Set(commits)) branches.push(await rescueCommit(repo, task, commit));
  remoteClone.share(repo.name, state);
  return branches.length === 0 ? [] : [`${subject} ${why}; that work is now on ${branches.join(", ")}`];
}

/** False when the worktree has changed too, and the two do not merge. */
async function apply(remoteClone: RemoteClone, worktree: Worktree, head: Head, state: CheckoutState): Promise<boolean> {
  const { workspace, remote } = remoteClone;
  const ours = await stateOfWorktree(worktree, head);
  if (isSameState(ours, state)) return true;
  const [shared, { name }] = [remoteClone.sharedState(worktree.repo), remote.link];
  const next = isSameState(ours, shared) ? state : shared && (await mergeStates(worktree, shared, ours, state, name));
  if (!next) return false;
  await makeWayFor(worktree, next.tree);
  await restoreFiles(worktree, head.gitDir, ours.tree, next);
  // Its submodules and packages are now behind its files.
  saveWorktree(workspace, worktree, { stage: "bare" });
  await git(worktree, ["update-ref", "-m", `Fetch from ${name}`, "HEAD", next.head, ours.head]);
  return true;
}

/**
 * Files are merged from `shared`, not from a common commit: the agent's unfinished edits may have been fetched before,
 * and would conflict with their own later form.
 */
async function mergeStates(
  folder: GitFolder,
  shared: CheckoutState,
  ours: CheckoutState,
  theirs: CheckoutState,
  place: string,
): Promise<CheckoutState | undefined> {
  // No ref holds an uncommitted tree, so git may have pruned it.
  if (ours.merging || theirs.merging || (await askGit(folder, ["cat-file", "-e", shared.tree])) === undefined)
    return undefined;
  const base = await commitTree(folder, shared.tree, [], "Shared");
  const side = ({ tree }: CheckoutState): Promise<string> => commitTree(folder, tree, [base], "Changed");
  const { tree, files } = await mergeTrees(folder, async (commit) => commit, await side(ours), await side(theirs));
  if (files.length > 0) return undefined;

  const at = (head: string): CheckoutState => ({ head, tree, merging: null, unmerged: [] });
  if (ours.head === shared.head || (await isAncestor(folder, ours.head, theirs.head))) return at(theirs.head);
  if (theirs.head === shared.head || (await isAncestor(folder, theirs.head, ours.head))) return at(ours.head);
  return at(await lastingCommit(folder, tree, [ours.head, theirs.head], `Merge the work done in ${place}`));
}

async function commitOf(repo: GitFolder, { head, tree, merging }: CheckoutState): Promise<string> {
  if (!merging && tree === (await git(repo, ["rev-parse", `${head}^{tree}`]))) return head;
  return commitTree(repo, tree, merging ? [head, merging] : [head], "Uncommitted work");
}

/** They become ordinary files, which clean-up then treats as any others. False if one would replace work. */
function placeFiles(worktree: Worktree, { gitDir }: Head, tree: string): Promise<boolean> {
  return withSpareIndex(worktree, gitDir, async (aside) => {
    await git(aside, ["read-tree", tree]);
    await tryGit(aside, ["update-index", "-q", "--refresh"]);
    const differing = splitNul(await git(aside, ["diff-files", "--name-only", "--diff-filter=d", "-z"]));
    const { covers } = byproductsOf(worktree);
    if (!differing.every(covers)) return false;
    for (const path of differing) rmSync(join(worktree.path, path), { recursive: true });
    return (await tryGit(aside, ["checkout-index", "--all"])).status === 0;
  });
}
