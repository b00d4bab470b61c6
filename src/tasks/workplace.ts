// Where a task's agent runs.
import { existsSync, mkdirSync, readdirSync, rmdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { AuwaiError } from "../base/errors.ts";
import { isFolder } from "../base/files.ts";
import { git } from "../git/run.ts";
import { obtainRepo } from "../workspace/members.ts";
import { commandFor, type Member } from "../workspace/scope.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { mergeInputs } from "./inputs.ts";
import type { Task } from "./model.ts";
import { reposOf, startSubfolder } from "./repos.ts";
import type { TaskGraph } from "./store.ts";
import { commitLeftovers, ensureWorktrees, taskFolder, type Undo, worktreesOf } from "./worktrees.ts";

export interface Workplace {
  cwd: string;
  /** The folders that are the agent's to edit. */
  folders: string[];
  /** They are the user's own checkouts, where Auwai never commits, switches or merges. */
  inPlace: boolean;
}

/** A task that has a branch keeps to it, whatever the workspace's default has become. */
export function worksInPlace(workspace: Workspace, task: Task): boolean {
  return !workspace.manifest.defaults.worktrees && task.branch === null;
}

/** Runs `launch` in a prepared workplace. If that cannot be done, all that was made for it is taken back. */
export async function withWorkplace<T>(
  graph: TaskGraph,
  task: Task,
  launch: (workplace: Workplace) => Promise<T>,
): Promise<T> {
  const undo: Undo[] = [];
  try {
    return await launch(await prepare(graph, task, undo));
  } catch (error) {
    for (const step of undo.reverse()) await step();
    throw error;
  }
}

async function prepare(graph: TaskGraph, task: Task, undo: Undo[]): Promise<Workplace> {
  const { workspace } = graph;
  const repos = reposOf(workspace, task);
  for (const repo of repos) await obtainRepo(workspace, repo);
  const inPlace = worksInPlace(workspace, task);
  const folder = taskFolder(workspace, task);
  undo.push(() => {
    if (isFolder(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  });

  const [only] = repos.length === 1 ? repos : [];
  let top = folder;
  let folders: string[];
  if (inPlace) {
    // A folder of its own, so that links never stand where worktrees may later go.
    top = only?.path ?? linkSideBySide(`${folder}.links`, repos);
    folders = [top, ...repos.map(({ path }) => path)];
  } else {
    mkdirSync(folder, { recursive: true });
    if (repos.length > 0) await ensureWorktrees(workspace, task, repos, undo);
    await commitLeftovers(workspace, task, `Keep uncommitted work of ${task.id}`);
    await mergeInputs(graph, task);
    const worktrees = worktreesOf(workspace, task);
    // A repository that is a subfolder of a checkout is the same subfolder of its worktree.
    if (only && worktrees[0]) top = join(worktrees[0].path, await git(only, ["rev-parse", "--show-prefix"]));
    folders = [folder, ...worktrees.map(({ path }) => path)];
  }

  const cwd = join(top, startSubfolder(workspace, repos), ".");
  if (isFolder(cwd)) return { cwd, folders, inPlace };
  const hint = commandFor(workspace, "update", "--working-directory", "SUBFOLDER");
  throw new AuwaiError("not_found", `the working directory ${cwd} does not exist`, hint);
}

function linkSideBySide(folder: string, repos: readonly Member[]): string {
  mkdirSync(folder, { recursive: true });
  for (const { name, path } of repos) if (!existsSync(join(folder, name))) symlinkSync(path, join(folder, name));
  return folder;
}
