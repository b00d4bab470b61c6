// Git LFS. A commit holds only pointers; the content lies in a folder that a repository's worktrees share.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { readText } from "../files.ts";
import { readBlobs } from "./blobs.ts";
import { hookFolderOf } from "./hooks.ts";
import type { Repository } from "./repository.ts";
import { askGit, type GitFolder, git, splitLines, tryGit } from "./run.ts";

const MAX_POINTER_BYTES = 1024;
const POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(?:.*\n)*oid sha256:([\da-f]{64})\nsize \d+\n/;

export interface Pointer {
  oid: string;
  path: string;
}

/** Whether the files of `revision` ask for it. */
export async function usesLfs(folder: GitFolder, revision: string): Promise<boolean> {
  const search = ["grep", "--quiet", "--no-recurse-submodules", "-e", "^[^#]*filter=lfs", revision];
  return (await askGit(folder, [...search, "--", ":(top,glob)**/.gitattributes"])) !== undefined;
}

/** Without it, a checkout has the pointers as its files. */
export async function hasLfsFilter(folder: GitFolder): Promise<boolean> {
  return Boolean(await askGit(folder, ["config", "--get-regexp", "^filter\\.lfs\\.(clean|process)$", "."]));
}

/** Among the objects that `wanted` lead to and the commits `had` do not. */
export async function pointersIn(
  folder: GitFolder,
  wanted: readonly string[],
  had: readonly string[] = [],
): Promise<Pointer[]> {
  const range = [...wanted, ...had.flatMap((commit) => [`^${commit}`, `^${commit}^{tree}`]), ""].join("\n");
  const listing = splitLines(await git(folder, ["rev-list", "--objects", "--ignore-missing", "--stdin"], range));
  const paths = new Map(listing.map((line) => [line.split(" ", 1).join(), line.slice(line.indexOf(" ") + 1)]));
  const pointers: Pointer[] = [];
  for await (const [object, content] of readBlobs(folder, [...paths.keys()], MAX_POINTER_BYTES)) {
    const oid = POINTER.exec(content.toString("latin1"))?.[1];
    if (oid) pointers.push({ oid, path: paths.get(object) ?? "" });
  }
  return pointers;
}

/** Gives where the content with an id lies, or would. */
export async function lfsStoreOf(folder: GitFolder): Promise<(oid: string) => string> {
  const commonDir = await git(folder, ["rev-parse", "--path-format=absolute", "--git-common-dir"]);
  const storage = resolve(commonDir, (await askGit(folder, ["config", "lfs.storage"])) || "lfs");
  return (oid) => join(storage, "objects", oid.slice(0, 2), oid.slice(2, 4), oid);
}

/** Git LFS installs its hooks during a checkout, unless hooks are turned off, as they are for Auwai's calls. */
export async function installLfsHooks(clone: GitFolder): Promise<void> {
  if (await usesLfs(clone, "HEAD"))
    await tryGit(clone, ["-c", `core.hooksPath=${join(clone.path, ".git/hooks")}`, "lfs", "update"]);
}

/** Whether a plain `git push` of `commit` would send pointers without their content. */
export async function pushOmitsLfs(repository: Repository, commit: string): Promise<boolean> {
  if (!(await usesLfs(repository, commit))) return false;
  const hook = join((await hookFolderOf(repository)).path, "pre-push");
  return !existsSync(hook) || !/\bgit[ -]lfs pre-push\b/.test(readText(hook));
}
