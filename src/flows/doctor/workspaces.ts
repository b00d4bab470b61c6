// The stored state of every workspace that this user has opened.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { environmentsOf } from "../../agents/environments/index.ts";
import { personasOf } from "../../agents/personas/index.ts";
import {
  AuwaiError,
  canonical,
  type Host,
  isFolder,
  phrase,
  plural,
  removeDatabase,
  statsOf,
} from "../../base/index.ts";
import { ledgerOf, readPlan } from "../../reading/fullread/index.ts";
import { indexPath, openIndex } from "../../reading/index/index.ts";
import { isMerged, TaskGraph } from "../../tasks/graph/index.ts";
import {
  detachedWorktrees,
  followMovedWorktrees,
  movedWorktrees,
  reattachWorktrees,
} from "../../tasks/repair/index.ts";
import { baseTip, gitRepos, missingBranches, worktreePaths } from "../../tasks/worktrees/index.ts";
import {
  enterWorkspace,
  goneWorkspace,
  hasManifest,
  keptWorkspacesFolder,
  manifestPath,
  mentionIn,
  obtainRepo,
  openWorkspace,
  placeToMoveTo,
  type Registration,
  registrations,
  stateFolder,
  stateOf,
  unregister,
  type Workspace,
  workspaceFolder,
} from "../../workspace/index.ts";
import { isSupervised, liveSessions, settleSessions } from "../sessions/index.ts";
import { isSound } from "./copies.ts";
import { type Check, type Diagnosis, diagnose, diagnoseEach, ok, repairable, warning } from "./diagnosis.ts";

const CHECKS: Array<Check<Workspace>> = [
  checkKeeping,
  checkRepositories,
  checkIndexes,
  checkBases,
  checkDefaults,
  checkReading,
  checkSessions,
  checkMoves,
  checkBranches,
  checkStrayWork,
  checkWorktrees,
];

export async function checkWorkspaces(host: Host): Promise<Diagnosis[]> {
  const known = await diagnoseEach(registrations(host), async (entry) => {
    const found = await diagnose((each) => checkWorkspace(host, each), entry);
    return found.map((each) => ({ ...each, message: `${entry.slug}: ${each.message}` }));
  });
  return [...known, ...checkUnlisted(host)];
}

/** The list is lost with home.sqlite. Workspaces in other places come back when they are first named. */
function checkUnlisted(host: Host): Diagnosis[] {
  const folder = canonical(keptWorkspacesFolder(host));
  const roots = isFolder(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  const listed = new Set(registrations(host).map(({ root }) => root));
  return roots
    .filter((root) => hasManifest(root) && !listed.has(root))
    .map((root) =>
      repairable(`the workspace at ${root} is not in the list of workspaces`, (real) => {
        const { handle, manifest } = openWorkspace(real, root);
        if (handle !== root) return `listed ${handle} again`;
        const hint = `change "slug" and "taskPrefix" in ${manifestPath(root)}`;
        throw new AuwaiError("already_exists", `another has the slug ${manifest.slug} or its task prefix`, hint);
      }),
    );
}

async function checkWorkspace(host: Host, { root, slug }: Registration): Promise<Diagnosis[]> {
  if (!isFolder(workspaceFolder(root))) {
    const repair = (real: Host): string => {
      unregister(real, root);
      return `took ${slug} off the list of workspaces; if it was moved, naming its new path brings it back`;
    };
    return [{ ...warning(`it is no longer at ${root}`, goneWorkspace(root).hint), repair }];
  }
  const workspace = openWorkspace(host, root);
  const faults = await diagnoseEach(CHECKS, (check) => check(workspace));
  return faults.length > 0
    ? faults
    : [ok(`${plural(workspace.repos.length, "repository", "repositories")}, at ${root}`)];
}

function checkKeeping({ host, root }: Workspace): Diagnosis[] {
  const folder = stateFolder({ path: root });
  const isExposed = (): boolean => statsOf(folder)?.isDirectory() === true && placeToMoveTo(host, root) !== undefined;
  if (!isExposed()) return [];
  return [
    repairable(`git clean -x would delete ${folder}`, async (real) => {
      await followMovedWorktrees(enterWorkspace(real, root));
      if (!isExposed()) return `moved ${folder} into git's own folder, and left a link`;
      const hint = "let its agents end; if it is a mount point, holds a link or cannot be one, keep an export instead";
      throw new AuwaiError("in_use", "it cannot be moved", hint);
    }),
  ];
}

function checkRepositories(workspace: Workspace): Promise<Diagnosis[]> {
  const absent = workspace.repos.filter(({ path }) => !isFolder(path));
  return diagnoseEach(absent, async (repo) => {
    if (repo.url !== undefined)
      return [warning(`${repo.name} is not cloned yet`, phrase(mentionIn(workspace, "workspace.sync", {})))];
    // With nothing to clone from, this only throws.
    await obtainRepo(workspace, repo);
    return [];
  });
}

function checkIndexes({ host, repos }: Workspace): Promise<Diagnosis[]> {
  return diagnoseEach(repos, (repo) => {
    const path = indexPath(host, repo);
    if (!existsSync(path) || isSound(path)) return [];
    return [
      repairable(`the index of ${repo.name} is damaged`, async (real) => {
        removeDatabase(path);
        await openIndex(real, repo);
        return `rebuilt the index of ${repo.name}`;
      }),
    ];
  });
}

/** Reading needs no base, so one that is missing is only a warning. */
async function checkBases(workspace: Workspace): Promise<Diagnosis[]> {
  if (!workspace.manifest.defaults.worktrees) return [];
  const faults = await diagnoseEach(await gitRepos(workspace), (repo) => baseTip(workspace, repo).then(() => []));
  return faults.map((fault) => ({ ...fault, status: "warning" }));
}

function checkDefaults({ host, manifest: { defaults } }: Workspace): Diagnosis[] {
  if (defaults.persona) personasOf(host).get(defaults.persona);
  if (defaults.env) environmentsOf(host).get(defaults.env);
  return [];
}

function checkReading(workspace: Workspace): Diagnosis[] {
  ledgerOf(workspace);
  readPlan(workspace);
  return [];
}

function checkSessions(workspace: Workspace): Diagnosis[] {
  const lost = liveSessions(workspace).filter((session) => !isSupervised(workspace, session));
  return lost.map(({ id }) =>
    repairable(`the session ${id} has lost its supervisor`, async (real) => {
      await settleSessions(openWorkspace(real, workspace.root));
      return `ended the session ${id}, as interrupted`;
    }),
  );
}

function checkMoves(workspace: Workspace): Diagnosis[] {
  const moved = [...movedWorktrees(workspace).filter(({ to }) => isFolder(to)), ...detachedWorktrees(workspace)];
  return moved.map(({ task, repo }) => {
    const id = new TaskGraph(workspace).idOf(task);
    return repairable(`the worktree of ${id} has lost its link to ${repo}`, async (host) => {
      const real = openWorkspace(host, workspace.root);
      await followMovedWorktrees(real);
      await reattachWorktrees(real, task);
      const left = detachedWorktrees(real, task).find((each) => each.repo === repo);
      if (!left) return `linked the worktree of ${id} to ${repo} again`;
      const hint = `first say where ${repo} is, if it was moved; if it is a new clone, the task's files are in ${left.path}: move that aside, then auwai task start ${id} --anew`;
      throw new AuwaiError("repository_state", `${repo} does not know it`, hint);
    });
  });
}

async function checkBranches(workspace: Workspace): Promise<Diagnosis[]> {
  return (await missingBranches(workspace)).map(({ problem, fetch }) =>
    warning(problem, `${fetch}; or, for a task whose work is lost: auwai task start ID --anew`),
  );
}

/** `workspace remove` refuses to leave these behind, but an edit of the manifest can. */
function checkStrayWork(workspace: Workspace): Diagnosis[] {
  const graph = new TaskGraph(workspace);
  return worktreePaths(stateOf(workspace))
    .filter(({ task, repo }) => !workspace.repos.some(({ name }) => name === repo) && !isMerged(graph.get(task)))
    .map(({ task, repo }) =>
      warning(
        `${graph.idOf(task)} has work in ${repo}, which the manifest no longer names`,
        `give it that name again in ${manifestPath(workspace.root)}`,
      ),
    );
}

function checkWorktrees(workspace: Workspace): Diagnosis[] {
  const graph = new TaskGraph(workspace);
  const moved = movedWorktrees(workspace).flatMap(({ path, to }) => (isFolder(to) ? path : []));
  const missing = worktreePaths(stateOf(workspace)).filter(({ path }) => !isFolder(path) && !moved.includes(path));
  return missing.map(({ task, repo, path }) => {
    const { id, status } = graph.get(task);
    const fix =
      status === "complete"
        ? `its commits are on its branch; once it is merged: auwai task clean ${id}`
        : `auwai task start ${id} makes it again, from its branch`;
    const ifMoved = isFolder(join(path, "../.."))
      ? ""
      : `if the target folder was moved: ${phrase(mentionIn(workspace, "workspace.update", { target: "NEW_PATH" }))}; otherwise `;
    return warning(`the worktree of ${id} in ${repo} is no longer at ${path}`, ifMoved + fix);
  });
}
