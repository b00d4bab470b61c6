// Which checkouts a task works from.

import { isAbsolute, relative } from "node:path";
import { locateRepository, type Repository } from "../../base/git/index.ts";
import { AuwaiError, advise, canonical, isFolder, isInside } from "../../base/index.ts";
import { findRepo, type Member, mentionIn, offerIn, remoteCheckoutOf, type Workspace } from "../../workspace/index.ts";
import type { Task } from "../graph/index.ts";
import { type Worktree, worktreesOf } from "./worktree-store.ts";

/** The git repository around one of the workspace's. */
export interface GitRepo extends Repository {
  name: string;
  member: Member;
  /** The branch that work starts from and lands on. Where none is recorded, it is whatever is checked out. */
  base: string | undefined;
}

/** The repository as one task sees it. */
export function onBaseOf(task: Pick<Task, "base">, repo: GitRepo): GitRepo {
  return { ...repo, base: task.base ?? repo.member.base };
}

/** The workspace's repositories as tasks use them: an absolute working directory stands in for the only one. */
function workRepos(workspace: Workspace): readonly Member[] {
  const { repos } = workspace;
  const checkout = absoluteWorkingDirectory(workspace);
  if (checkout === undefined || repos.some(({ path }) => isInside(path, checkout))) return repos;
  const [only, ...others] = repos;
  if (only && others.length === 0 && isFolder(checkout)) return [{ ...only, path: checkout, url: undefined }];
  throw new AuwaiError(
    "no_repository",
    `the working directory ${checkout} is not a checkout of one of the workspace's repositories`,
    mentionIn(workspace, "workspace.update", { workingDirectory: "PATH" }),
  );
}

function workRepo(workspace: Workspace, name: string): Member {
  return findRepo({ ...workspace, repos: workRepos(workspace) }, name);
}

/** All of the workspace's, unless the task narrows them. */
export function reposOf(workspace: Workspace, task: Pick<Task, "repos">): readonly Member[] {
  return task.repos.length === 0 ? workRepos(workspace) : task.repos.map((name) => workRepo(workspace, name));
}

// Members are made anew each time a workspace is opened, so an answer lasts for one operation.
const located = new WeakMap<Member, Repository>();

/** Those of the workspace's repositories that are there now, and under git. With a task, they have its base. */
export async function gitRepos(workspace: Workspace, task?: Pick<Task, "base">): Promise<GitRepo[]> {
  const repos = workRepos(workspace).map(async (member) => {
    const repository = located.get(member) ?? (isFolder(member.path) ? await locateRepository(member) : undefined);
    if (!repository) return [];
    located.set(member, repository);
    return [{ ...repository, name: member.name, member, base: task?.base ?? member.base }];
  });
  return (await Promise.all(repos)).flat();
}

/** The one of `repos` that is to give `member` a worktree. */
export function repoForWorktree(workspace: Workspace, repos: readonly GitRepo[], { name }: Member): GitRepo {
  const inPlace = advise`or let agents work in place: ${offerIn(workspace, "workspace.update", { worktrees: false })}`;
  const repo = repos.find((each) => each.name === name);
  if (!repo) {
    const message = `${name} is not a git repository, so it can have no worktree`;
    throw new AuwaiError("unsupported", message, advise`run git init there, ${inPlace}`);
  }
  const twin = repos.find((each) => each !== repo && each.commonDir === repo.commonDir);
  if (!twin) return repo;
  throw new AuwaiError(
    "unsupported",
    `${name} and ${twin.name} are parts of one git repository, where a task's branch can have only one worktree`,
    advise`put ${repo.path} in the workspace instead of the two, ${inPlace}`,
  );
}

export interface Located {
  repo: GitRepo;
  worktree: Worktree;
}

/** The task's worktrees with their repositories. Those whose repository is gone are left out. */
export async function locatedWorktrees(
  workspace: Workspace,
  task: Task,
  known?: readonly GitRepo[],
): Promise<Located[]> {
  const worktrees = worktreesOf(workspace, task);
  const repos = known ?? (worktrees.length > 0 ? await gitRepos(workspace) : []);
  return worktrees.flatMap((worktree) =>
    repos.filter(({ name }) => name === worktree.repo).map((repo) => ({ repo: onBaseOf(task, repo), worktree })),
  );
}

/** Where the agent starts, relative to its one repository or to the folder that holds several. */
export function startSubfolder(workspace: Workspace, repos: readonly Member[]): string {
  const checkout = absoluteWorkingDirectory(workspace);
  const { workingDirectory = "" } = workspace.manifest.defaults;
  if (checkout === undefined) return isAbsolute(workingDirectory) ? "" : workingDirectory;
  const [only, ...others] = repos;
  return only && others.length === 0 && isInside(only.path, checkout) ? relative(only.path, checkout) : "";
}

/** Undefined too when it is on another machine. */
function absoluteWorkingDirectory({ host, manifest }: Workspace): string | undefined {
  if (remoteCheckoutOf(host, manifest)) return undefined;
  const { workingDirectory } = manifest.defaults;
  return workingDirectory !== undefined && isAbsolute(workingDirectory) ? canonical(workingDirectory) : undefined;
}
