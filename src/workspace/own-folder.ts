// Where a repository's index and ledger are kept. That is its own .auwai, or the kept folder behind it, unless it
// cannot be written or came with the repository: anything there could then be a link to elsewhere, or forged.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { type FileListing, type GitFolder, isTracked } from "../base/git/index.ts";
import { digest, type Host, isWritable, slugify, statsOf } from "../base/index.ts";
import { keptFolderOf } from "./kept-folder.ts";
import { type Repo, STATE_FOLDER, stateFolder } from "./repo.ts";

/** False too for a folder that holds a link, a pipe or a device. One that does not exist yet is judged by its parent. */
export function isUsableFolder(folder: string): boolean {
  const stats = statsOf(folder);
  if (!stats) return isWritable(folder);
  if (!stats.isDirectory() || !isWritable(folder)) return false;
  return readdirSync(folder, { withFileTypes: true }).every((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return entry.isFile() && isWritable(path);
    return entry.name === "locks" ? isUsableFolder(path) : !/\.(?:sqlite|json|lock)\b/.test(entry.name);
  });
}

/** Asks git. Where a listing is at hand, `bringsStateFolder` spares the process. */
export function tracksStateFolder(folder: GitFolder): boolean {
  return statsOf(stateFolder(folder)) !== undefined && isTracked(folder, STATE_FOLDER);
}

export function canUseStateFolder(repo: GitFolder): boolean {
  return isUsableFolder(stateFolder(repo)) && !tracksStateFolder(repo);
}

/** The state folder ignores itself, so git lists it only when it is tracked. Some file systems ignore case. */
export function bringsStateFolder({ text }: FileListing): boolean {
  return new RegExp(`(?:^|\\0)[^?] \\${STATE_FOLDER}[/\\0]`, "i").test(text);
}

/** Undefined when it cannot be used. This changes nothing. */
export function usableOwnFolder(repo: GitFolder): string | undefined {
  const kept = keptFolderOf(repo.path)?.path;
  if (kept) return isUsableFolder(kept) ? kept : undefined;
  return canUseStateFolder(repo) ? stateFolder(repo) : undefined;
}

export function folderElsewhere({ home }: Host, { path }: Pick<Repo, "path">): string {
  return join(home, "repositories", `${slugify(basename(path), 40) || "repository"}-${digest(path, 12)}`);
}
