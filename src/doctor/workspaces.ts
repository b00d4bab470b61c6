// The stored state of every workspace that this user has opened.
import { isFolder } from "../base/files.ts";
import type { Host } from "../base/host.ts";
import { plural } from "../base/text.ts";
import { environmentsOf } from "../environments/catalog.ts";
import { ledgerOf } from "../fullread/ledger.ts";
import { readPlan } from "../fullread/plan.ts";
import { personasOf } from "../personas/catalog.ts";
import { isSupervised } from "../sessions/control.ts";
import { liveSessions } from "../sessions/store.ts";
import { baseTip } from "../tasks/base.ts";
import { gitRepos } from "../tasks/repos.ts";
import { TaskGraph } from "../tasks/store.ts";
import { worktreePaths } from "../tasks/worktree-store.ts";
import { hasManifest } from "../workspace/manifest.ts";
import { obtainRepo } from "../workspace/members.ts";
import { type Registration, registrations } from "../workspace/registry.ts";
import { commandFor } from "../workspace/scope.ts";
import { stateOf } from "../workspace/state.ts";
import { openWorkspace, type Workspace } from "../workspace/workspace.ts";
import { type Check, type Diagnosis, diagnose, diagnoseEach, ok, warning } from "./diagnosis.ts";

const CHECKS: Array<Check<Workspace>> = [
  checkRepositories,
  checkBases,
  checkDefaults,
  checkReading,
  checkSessions,
  checkWorktrees,
];

export function checkWorkspaces(host: Host): Promise<Diagnosis[]> {
  return diagnoseEach(registrations(host), async (entry) => {
    const found = await diagnose((each) => checkWorkspace(host, each), entry);
    return found.map((each) => ({ ...each, message: `${entry.slug}: ${each.message}` }));
  });
}

async function checkWorkspace(host: Host, { root }: Registration): Promise<Diagnosis[]> {
  if (!hasManifest(root)) {
    const fix = "if it was moved, name its new folder once: auwai workspace status --workspace NEW_PATH";
    return [warning(`it is no longer at ${root}`, fix)];
  }
  const workspace = openWorkspace(host, root);
  const faults = await diagnoseEach(CHECKS, (check) => check(workspace));
  return faults.length > 0
    ? faults
    : [ok(`${plural(workspace.repos.length, "repository", "repositories")}, at ${root}`)];
}

function checkRepositories(workspace: Workspace): Promise<Diagnosis[]> {
  const absent = workspace.repos.filter(({ path }) => !isFolder(path));
  return diagnoseEach(absent, async (repo) => {
    if (repo.url !== undefined) return [warning(`${repo.name} is not cloned yet`, commandFor(workspace, "sync"))];
    // With nothing to clone from, this only throws.
    await obtainRepo(workspace, repo);
    return [];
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
  const fix = `any command on the workspace ends its agent and pauses its task, such as: ${commandFor(workspace, "status")}`;
  return lost.map(({ id }) => warning(`the session ${id} has lost its supervisor`, fix));
}

function checkWorktrees(workspace: Workspace): Diagnosis[] {
  const graph = new TaskGraph(workspace);
  const missing = worktreePaths(stateOf(workspace)).filter(({ path }) => !isFolder(path));
  return missing.map(({ task, repo, path }) => {
    const { id, status } = graph.get(task);
    const fix =
      status === "complete"
        ? `its commits are on its branch; once it is merged: auwai task clean ${id}`
        : `auwai task start ${id} makes it again, from its branch`;
    return warning(`the worktree of ${id} in ${repo} is no longer at ${path}`, fix);
  });
}
