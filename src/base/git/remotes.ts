import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { AuwaiError } from "../errors.ts";
import { maskSecrets } from "../secrets.ts";
import { installLfsHooks } from "./lfs.ts";
import { askGit, type GitFolder, git, gitComplaint, splitLines, tryGit } from "./run.ts";

/** `scheme://…`, or scp's `user@host:path`. */
export function isRemoteUrl(source: string): boolean {
  return /^[a-z][a-z0-9+.-]*:\/\//i.test(source) || /^[^/\s]+@[^/\s]+:/.test(source);
}

/** False too when the remote cannot be reached. */
export async function remoteLacksBranch(folder: GitFolder, url: string, branch: string): Promise<boolean> {
  return (await tryGit(folder, ["ls-remote", "--exit-code", "--", url, `refs/heads/${branch}`])).status === 2;
}

/** Clones beside the destination and renames, so that a clone which exists is complete. The caller holds a lock. */
export async function clone(url: string, destination: GitFolder, branch: string | undefined): Promise<void> {
  if (existsSync(destination.path)) return;
  const partial = `${destination.path}.partial`;
  rmSync(partial, { recursive: true, force: true });
  mkdirSync(dirname(partial), { recursive: true });
  const options = branch === undefined ? [] : [`--branch=${branch}`];
  const parent = { ...destination, path: dirname(partial) };
  const result = await tryGit(parent, ["clone", "--quiet", ...options, "--", url, partial]);
  if (result.status !== 0) {
    const message = maskSecrets(`could not clone ${url}: ${gitComplaint(result)}`);
    throw new AuwaiError("git_failed", message, "check the URL and your access to it, then run auwai workspace sync");
  }
  await installLfsHooks({ ...destination, path: partial });
  renameSync(partial, destination.path);
}

/** Fetches, then advances the checked-out branch if that needs no merge. Returns what stood in the way, if anything. */
export async function fastForward(folder: GitFolder): Promise<string | undefined> {
  for (const args of [
    ["fetch", "--quiet", "--prune", "origin"],
    ["merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "@{upstream}"],
  ]) {
    const result = await tryGit(folder, args);
    if (result.status !== 0) return maskSecrets(gitComplaint(result));
  }
  return undefined;
}

/** Where a branch is pushed to: the remote that it follows, or else origin, or else the first. */
export async function remoteOf(folder: GitFolder, branch: string): Promise<string | undefined> {
  const remotes = splitLines(await git(folder, ["remote"]));
  const followed = await askGit(folder, ["config", "--get", `branch.${branch}.remote`]);
  return [followed, "origin"].find((name) => name && remotes.includes(name)) ?? remotes[0];
}

/** Makes a branch from origin's of that name, or advances it if that needs no merge and it is not checked out. */
export async function followOrigin(folder: GitFolder, branch: string): Promise<void> {
  const theirs = `refs/remotes/origin/${branch}`;
  if ((await tryGit(folder, ["branch", "--quiet", "--track", "--", branch, theirs])).status === 0) return;
  await tryGit(folder, ["fetch", "--quiet", "--no-write-fetch-head", ".", `${theirs}:refs/heads/${branch}`]);
}
