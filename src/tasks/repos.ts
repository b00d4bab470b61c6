// Which checkouts a task works from.
import { isAbsolute, relative } from "node:path";
import { AuwaiError } from "../base/errors.ts";
import { canonical, isFolder, isInside } from "../base/files.ts";
import { commandFor, findRepo, type Member } from "../workspace/scope.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Task } from "./model.ts";

/** The workspace's repositories as tasks use them: an absolute working directory stands in for the only one. */
export function workRepos(workspace: Workspace): readonly Member[] {
  const { repos } = workspace;
  const checkout = absoluteWorkingDirectory(workspace);
  if (checkout === undefined || repos.some(({ path }) => isInside(path, checkout))) return repos;
  const [only, ...others] = repos;
  if (only && others.length === 0 && isFolder(checkout)) return [{ ...only, path: checkout, url: undefined }];
  throw new AuwaiError(
    "not_found",
    `the working directory ${checkout} is not a checkout of one of the workspace's repositories`,
    commandFor(workspace, "update", "--working-directory", "PATH"),
  );
}

export function workRepo(workspace: Workspace, name: string): Member {
  return findRepo({ ...workspace, repos: workRepos(workspace) }, name);
}

/** All of the workspace's, unless the task narrows them. */
export function reposOf(workspace: Workspace, task: Task): readonly Member[] {
  return task.repos.length === 0 ? workRepos(workspace) : task.repos.map((name) => workRepo(workspace, name));
}

/** Where the agent starts, relative to its one repository or to the folder that holds several. */
export function startSubfolder(workspace: Workspace, repos: readonly Member[]): string {
  const checkout = absoluteWorkingDirectory(workspace);
  if (checkout === undefined) return workspace.manifest.defaults.workingDirectory ?? "";
  const [only, ...others] = repos;
  return only && others.length === 0 && isInside(only.path, checkout) ? relative(only.path, checkout) : "";
}

function absoluteWorkingDirectory({ manifest }: Workspace): string | undefined {
  const { workingDirectory } = manifest.defaults;
  return workingDirectory !== undefined && isAbsolute(workingDirectory) ? canonical(workingDirectory) : undefined;
}
