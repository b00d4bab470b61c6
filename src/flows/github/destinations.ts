// Where a repository's branch is pushed, and where its pull request is opened. Git's own settings decide, unless a flag does.

import { isRemoteUrl, readPushSettings, remoteOf } from "../../base/git/index.ts";
import { AuwaiError } from "../../base/index.ts";
import { lineage, type Task, type TaskGraph } from "../../tasks/graph/index.ts";
import { baseBranch, type GitRepo } from "../../tasks/worktrees/index.ts";
import { findRepo, type Workspace } from "../../workspace/index.ts";
import {
  isRepositoryName,
  isSameName,
  ownerOf,
  parseRepositoryName,
  type RepositoryName,
  readRepositoryName,
} from "./names.ts";
import type { Outgoing } from "./outgoing.ts";

/** Each entry is VALUE for every repository, or REPO=VALUE for one. */
export interface Choices {
  remote: readonly string[];
  into: readonly string[];
}

export interface Destination {
  /** The git remote that is pushed to, and the repository behind it. */
  remote: string;
  head: RepositoryName;
  target: RepositoryName;
  /** Nobody named the target, so if it is a fork, its parent may be meant. */
  isGuess: boolean;
  /** The branch that is asked to take the work, and the git remote on which it can be seen. */
  base: string;
  baseRemote: string;
}

export async function destinationOf(
  graph: TaskGraph,
  task: Task,
  { repo, sent }: Pick<Outgoing, "repo" | "sent">,
  choices: Choices,
): Promise<Destination> {
  const { workspace } = graph;
  const local = await baseBranch(workspace, repo);
  const [settings, followed] = await Promise.all([readPushSettings(repo, local), remoteOf(repo, local)]);
  const remotes = [...settings.remotes.keys()];
  if (followed === undefined) {
    throw new AuwaiError(
      "unclear_remote",
      `${repo.name} has no git remote`,
      `in ${repo.path}: git remote add origin URL`,
    );
  }
  const remote =
    choiceFor(workspace, repo, choices.remote) ??
    remotes.find((name) => name === sent?.remote) ??
    settings.pushRemote ??
    followed;
  if (!remotes.includes(remote)) {
    const hint = `choose one with --remote ${repo.name}=NAME: ${remotes.join(", ")}`;
    throw new AuwaiError("no_match", `${repo.name} has no remote of that name`, hint);
  }

  const pushedTo = repositoryAt(settings.remotes.get(remote)?.push ?? []);
  const fetchedFrom = [...settings.remotes.values()].map(({ fetch }) => repositoryAt(fetch));
  const into = choiceFor(workspace, repo, choices.into) ?? sent?.target;
  const upstream = fetchedFrom[remotes.indexOf(followed)];
  const byRemotes = upstream && upstream.host === pushedTo?.host ? upstream : pushedTo;
  // Remotes that are all paths, such as local mirrors, tell nothing.
  const byIssue = fetchedFrom.some(Boolean) ? undefined : besideIssue(graph, task, repo);
  const guess = byRemotes ?? byIssue;
  const target = into === undefined ? guess : parseRepositoryName(into);
  if (!target) {
    throw new AuwaiError(
      "unclear_remote",
      `the remote ${remote} of ${repo.name} names no repository on GitHub`,
      `choose another with --remote ${repo.name}=NAME, or say which it is: --into ${repo.name}=OWNER/REPO`,
    );
  }
  const showsTarget = (name: string): boolean =>
    isSameName(fetchedFrom[remotes.indexOf(name)]?.name ?? "", target.name);
  return {
    remote,
    head: pushedTo ?? target,
    // With no host at all, an Enterprise's work and token would go to github.com.
    target: { ...target, host: target.host ?? (guess ?? upstream)?.host },
    isGuess: into === undefined && target.name === pushedTo?.name,
    base: settings.upstream,
    baseRemote: [followed, remote, ...remotes].find(showsTarget) ?? remote,
  };
}

/** The repository of the task's issue; in a workspace of several, the one of that owner which has `repo`'s name. */
function besideIssue(graph: TaskGraph, task: Task, repo: GitRepo): RepositoryName | undefined {
  const issue = readRepositoryName(lineage(graph, task).find(({ origin }) => origin)?.origin?.url ?? "");
  if (!issue || graph.workspace.repos.length <= 1) return issue;
  const name = `${ownerOf(issue.name)}/${repo.name}`;
  return isRepositoryName(name) ? { ...issue, name } : undefined;
}

function repositoryAt(urls: readonly string[]): RepositoryName | undefined {
  // Anything else is a path, and one such as backup/api would pass for OWNER/REPO.
  const isOnHost = (url: string): boolean => isRemoteUrl(url) || /^[^/]+:/.test(url);
  const names = urls.filter(isOnHost).flatMap((url) => readRepositoryName(url) ?? []);
  // A shorthand such as gh:acme/api has no true host until git has rewritten it.
  return names.find(({ host }) => host?.includes(".")) ?? names[0];
}

function choiceFor(workspace: Workspace, { name }: GitRepo, entries: readonly string[]): string | undefined {
  const pairs = entries.map((entry) => {
    const [, repo, value] = /^(?:([^=/]+)=)?(.*)$/.exec(entry) ?? [];
    return { repo: repo && findRepo(workspace, repo).name, value };
  });
  return (pairs.findLast(({ repo }) => repo === name) ?? pairs.findLast(({ repo }) => repo === undefined))?.value;
}
