// A reviewer's comments on lines of a task's work.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { tryGit } from "../../base/git/index.ts";
import {
  AuwaiError,
  canonical,
  isFolder,
  isInside,
  maskSecrets,
  mention,
  plural,
  readText,
  shorten,
} from "../../base/index.ts";
import { findRepo, stateOf, type Workspace } from "../../workspace/index.ts";
import { addFeedback, type Task, wayForward } from "../graph/index.ts";
import { locatedWorktrees, reposOf } from "../worktrees/index.ts";
import { currentWork } from "./changes.ts";

const MAX_QUOTE_LENGTH = 200;

/** `place` is `repo:path:line`, and must be a line of the task's work. */
export async function commentOn(workspace: Workspace, task: Task, place: string, text: string): Promise<void> {
  const [, name, typedPath, line] = /^([^:]+):(.+):([1-9]\d{0,8})$/s.exec(place) ?? [];
  if (!name || !typedPath) throw new AuwaiError("bad_value", `"${place}" is not a place`, "write it as REPO:PATH:LINE");
  if (task.status === "not_started")
    throw new AuwaiError("wrong_status", `${task.id} has not started`, wayForward(task));
  const [repo, path] = [findRepo(workspace, name).name, posix.normalize(typedPath)];

  const lines = (await fileOfTask(workspace, task, repo, path))?.replace(/\r?\n$/, "").split(/\r?\n/);
  const quote = lines?.[Number(line) - 1];
  if (quote === undefined) {
    const problem = lines ? `has only ${plural(lines.length, "line")}` : "is not a file";
    throw new AuwaiError("no_file", `${repo}:${path} ${problem} in ${task.id}`, mention("task.diff", { id: task.id }));
  }
  addFeedback(stateOf(workspace), task.number, {
    kind: "comment",
    text,
    place: `${repo}:${path}:${line}`,
    quote: shorten(maskSecrets(quote.replaceAll("\0", "").trim()), MAX_QUOTE_LENGTH),
  });
}

/** A file that the task deleted reads as it was before. */
async function fileOfTask(workspace: Workspace, task: Task, repo: string, path: string): Promise<string | undefined> {
  const located = (await locatedWorktrees(workspace, task)).find((each) => each.repo.name === repo);
  if (!located) {
    const checkout = task.branch === null && reposOf(workspace, task).find(({ name }) => name === repo);
    if (!checkout) return undefined;
    const file = canonical(join(checkout.path, path));
    return isInside(checkout.path, file) && existsSync(file) && !isFolder(file) ? readText(file) : undefined;
  }
  for (const commit of [await currentWork(task, located), located.worktree.startCommit]) {
    for (const prefix of new Set([located.repo.prefix, ""])) {
      const file = commit && (await tryGit(located.repo, ["cat-file", "blob", `${commit}:${prefix}${path}`]));
      if (file && file.status === 0) return file.stdout;
    }
  }
  return undefined;
}
