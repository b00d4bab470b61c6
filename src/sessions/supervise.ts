// The life of one session, inside its supervisor: setup, the agent's turn, a commit, and the check.
import { join } from "node:path";
import { toAuwaiError } from "../base/errors.ts";
import { withLock } from "../base/lock.ts";
import { maskSecrets } from "../base/secrets.ts";
import { loadRuntime } from "../runtimes/runtime.ts";
import { checkCommandOf, type Tips } from "../tasks/checks.ts";
import { commitLeftovers, refuseIfUnresolved } from "../tasks/leftovers.ts";
import { type Outcome, withTask } from "../tasks/lifecycle.ts";
import { TaskGraph } from "../tasks/store.ts";
import { openWorkspace, type Workspace } from "../workspace/workspace.ts";
import { CONTEXT_FILE, type Orders, PROGRAMS_FOLDER } from "./launch.ts";
import { runCheck, setUpWorktrees } from "./scripts.ts";
import { type Site, type SiteOptions, withSite } from "./site.ts";
import { endSession, sessionFolder, sessionLock } from "./store.ts";
import { openTranscript } from "./transcript.ts";

interface Ending {
  outcome: Outcome;
  summary: string;
}

/** `awaitOrders` is called once the lock is held, and gives nothing if the start was called off. */
export function supervise(
  workspace: Workspace,
  id: string,
  awaitOrders: () => Promise<Orders | undefined>,
  stop: AbortSignal,
): Promise<void> {
  return withLock(sessionLock(workspace, id), async () => {
    const orders = await awaitOrders();
    if (!orders) return;
    const { session, prompt, workplace, environment } = orders;
    const folder = sessionFolder(workspace, id);
    const transcript = openTranscript(folder);
    transcript.append({ type: "start", prompt, persona: session.persona, env: session.env, cwd: workplace.cwd });

    const options: SiteOptions = {
      workspace,
      task: new TaskGraph(workspace).get(session.task),
      environment,
      stop,
      marker: session.marker,
      pathFolders: [join(folder, PROGRAMS_FOLDER)],
      variables: { AUWAI_CONTEXT_FILE: join(folder, CONTEXT_FILE) },
      record: transcript.append,
    };
    const { outcome, summary } = await withSite(options, (site) => attempt(site, orders)).catch((error) =>
      cutShort(error, stop),
    );
    transcript.append({ type: "end", outcome, summary });
    transcript.close();
    endSession(workspace, session, outcome, maskSecrets(summary));
  });
}

async function attempt(site: Site, orders: Orders): Promise<Ending> {
  const { workspace, task, stop } = site;
  await setUpWorktrees(site);
  const turn = await takeTurn(site, orders).catch((error) => cutShort(error, stop));
  const tips = await keepWork(site, orders);
  const lost = orders.workplace.tips.find(({ repo }) => !tips.some((tip) => tip.repo === repo));
  if (lost)
    return { outcome: "failed", summary: `its worktree of ${lost.repo} was deleted; the next start makes it again` };
  if (turn.outcome !== "review") return turn;
  refuseIfUnresolved(workspace, task);

  // Read anew: a turn is long, and the check may have been corrected meanwhile.
  const current = openWorkspace(workspace.host, workspace.root);
  const command = checkCommandOf(current, new TaskGraph(current).get(task.number));
  if (command) await runCheck(site, command, { ...orders.workplace, tips });
  return turn;
}

async function takeTurn(site: Site, { agent, workplace, prompt, context }: Orders): Promise<Ending> {
  const runtime = await loadRuntime(agent);
  return site.run(agent, workplace.cwd, (process) =>
    runtime.converse(process, {
      ...workplace,
      agent,
      prompt,
      context,
      record: site.record,
      contextFile: "",
      readable: [],
      permissions: "edits",
      servers: [],
      cancel: site.stop,
      heartbeat() {},
      report() {},
      ask: async () => false,
      followUp: () => undefined,
    }),
  );
}

/** However the turn ended, what the agent left goes onto the task's branch. */
function keepWork({ workspace, task: found }: Site, { session }: Orders): Promise<Tips> {
  return withTask(workspace, found, (task) =>
    commitLeftovers(workspace, task, `${task.title}\n\nAuwai-Task: ${task.id}\nAuwai-Attempt: ${session.attempt}\n`),
  );
}

function cutShort(error: unknown, stop: AbortSignal): Ending {
  if (stop.aborted && error === stop.reason) return { outcome: "stopped", summary: "" };
  const { message, hint } = toAuwaiError(error);
  return { outcome: "failed", summary: `${message}\n${hint}` };
}
