// What git gives a new worktree that it should not, and what it fails to give.
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gitLinkOf } from "./files.ts";
import type { Repository } from "./repository.ts";
import { git } from "./run.ts";

/** For a worktree whose files are not checked out yet. */
export async function adjustNewWorktree(repository: Repository, path: string): Promise<void> {
  const gitDir = gitLinkOf(path);
  if (gitDir === undefined) return;
  const keys = gitCryptKeys(repository);
  if (keys) cpSync(keys, join(gitDir, "git-crypt/keys"), { recursive: true, dereference: true });

  const patterns = join(gitDir, "info/sparse-checkout");
  if (!existsSync(patterns)) return;
  rmSync(patterns);
  for (const setting of ["core.sparseCheckout", "index.sparse"])
    await git(repository, ["config", `--file=${join(gitDir, "config.worktree")}`, setting, "false"]);
}

/** The folder of an unlocked repository's keys. git-crypt looks only in the git folder of the checkout it runs in. */
export function gitCryptKeys({ path, commonDir }: Repository): string | undefined {
  return [gitLinkOf(path) ?? commonDir, commonDir]
    .map((gitDir) => join(gitDir, "git-crypt/keys"))
    .find((folder) => existsSync(folder));
}
