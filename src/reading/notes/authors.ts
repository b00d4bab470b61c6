// Who records or closes a note.
import { userInfo } from "node:os";
import { askGit } from "../../base/git/index.ts";
import { canonical, isFolder, isInside, printable, shorten } from "../../base/index.ts";
import type { Scope } from "../../workspace/index.ts";

export interface Author {
  /** A task's id, a reader's session, or a person's name. */
  name: string | null;
  /** The number of the task whose agent it is. What it records is discarded with that task's work. */
  task: number | null;
  /** For an agent that edits the user's own checkout: when it began, in milliseconds since 1970. */
  editsSince?: number | undefined;
}

const MAX_NAME_LENGTH = 100;

/** The name that git would put on a commit, or else that of the user's account. */
export async function personsName({ host, repos }: Scope): Promise<string | null> {
  const present = repos.filter(({ path }) => isFolder(path));
  const repo = present.find(({ path }) => isInside(path, canonical(host.cwd))) ?? present[0];
  const name =
    host.env.GIT_AUTHOR_NAME?.trim() ||
    (await askGit(repo ?? { path: host.cwd, env: host.env }, ["config", "user.name"]))?.trim() ||
    host.env.USER ||
    accountName();
  return name ? shorten(printable(name.replace(/\s+/g, " ")), MAX_NAME_LENGTH) : null;
}

function accountName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    // A container may run as a user that has no entry.
    return undefined;
  }
}
