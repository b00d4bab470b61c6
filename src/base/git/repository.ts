import { join } from "node:path";
import { withLock } from "../lock.ts";
import { askGit, type GitFolder } from "./run.ts";

/** A checkout, at its top. */
export interface Repository extends GitFolder {
  /** The git folder that all of its worktrees share. */
  commonDir: string;
  /** The way from the top to the folder that was asked about: empty, or ending in a slash. */
  prefix: string;
}

export async function locateRepository(folder: GitFolder): Promise<Repository | undefined> {
  const questions = ["--path-format=absolute", "--show-toplevel", "--git-common-dir", "--show-prefix"];
  const [path, commonDir, prefix = ""] = (await askGit(folder, ["rev-parse", ...questions]))?.split("\n") ?? [];
  return path && commonDir ? { path, env: folder.env, commonDir, prefix } : undefined;
}

/** Git's own locks fail at once under contention, so changes to a repository's branches and worktrees queue here. */
export function withRepositoryLock<T>({ commonDir }: Repository, work: () => Promise<T>): Promise<T> {
  return withLock(join(commonDir, "auwai.lock"), work);
}
