// A task's session: setup, the agent's turns with a commit after each, its children's work, and the check.

import { setTimeout as sleep } from "node:timers/promises";
import { checkCommandOf, type Tips } from "../tasks/checks.ts";
import { evidenceOf } from "../tasks/evidence.ts";
import { hooksDueOnWork } from "../tasks/hook-runs.ts";
import { takeInChildren } from "../tasks/integration.ts";
import { commitLeftovers, refuseIfUnresolved, unresolvedIn } from "../tasks/leftovers.ts";
import { withTask } from "../tasks/lifecycle.ts";
import { conflictInstructions } from "../tasks/resolving.ts";
import { TaskGraph } from "../tasks/store.ts";
import { openWorkspace } from "../workspace/workspace.ts";
import { withCheckpoints } from "./checkpoints.ts";
import { awaitedBy, postResults } from "./children.ts";
import { settleSessions } from "./control.ts";
import type { Conversation } from "./conversation.ts";
import { hasMessages, postChanges } from "./inbox.ts";
import type { Orders } from "./orders.ts";
import { fetchFrom } from "./remote-scripts.ts";
import { runCheck, setUpWorktrees } from "./scripts.ts";
import type { TaskSite } from "./site.ts";
import { type Ending, sessionsOf } from "./store.ts";
import { endingOf } from "./watch.ts";

const WAIT_MS = 150;

export async function workOnTask(
  site: TaskSite,
  orders: Orders,
  conversation: Conversation,
  firstPrompt: string,
  takeMessages: () => string,
): Promise<Ending> {
  const { workspace, task } = site;
  const { session } = orders;
  const hasNews = (): boolean => {
    if (conversation.remembers) postResults(workspace, task);
    return hasMessages(workspace, session);
  };
  const takeNews = (): string => {
    if (conversation.remembers) postChanges(workspace, session);
    return takeMessages();
  };
  const followUp = (): string | undefined => (hasNews() ? takeNews() : undefined);

  for (let opening = firstPrompt; ; ) {
    await setUpWorktrees(site);
    // An attempt's first prompt is its title alone.
    const prompt = conversation.hasBegun ? [opening, takeNews()].filter(Boolean).join("\n\n") : opening;
    const turn = await withCheckpoints(site, () => conversation.turn(prompt, followUp)).catch(endingOf);
    if (site.link?.lost) throw site.link.lost;
    await fetchFrom(site);
    let tips = await keepWork(site, orders).catch((error) => {
      // Why the turn was cut short matters more, and the work is safe in its worktree.
      if (turn.outcome === "review" || endingOf(error).outcome !== "signing") throw error;
      workspace.host.warn(endingOf(error).summary);
      return orders.workplace.tips;
    });
    const lost = orders.workplace.tips.find(({ repo }) => !tips.some((tip) => tip.repo === repo));
    if (lost)
      return { outcome: "failed", summary: `its worktree of ${lost.repo} was deleted; the next start makes it again` };
    if (turn.outcome !== "review") return turn;
    refuseIfUnresolved(workspace, task);

    if (conversation.remembers) await awaitNews(site, hasNews);
    tips = (await takeInChildren(workspace, task, { resolve: conversation.remembers })) ?? tips;
    const conflicts = unresolvedIn(workspace, task);
    opening = conflicts.length > 0 ? conflictInstructions(conflicts) : "";
    if (opening || hasNews()) continue;

    // A program's exit status speaks for it. A model also ends its turn when it has given up.
    const since = sessionsOf(workspace, task)[0]?.startedAt ?? task.createdAt;
    const evidence = conversation.remembers
      ? await evidenceOf(workspace, task, { ...orders.workplace, tips, since })
      : "work";
    const changedNothing = evidence !== "work";
    if (evidence === "nothing") return { ...turn, outcome: "question", changedNothing };

    // Read anew: a turn is long, and the check may have been corrected meanwhile.
    const current = openWorkspace(workspace.host, workspace.root);
    const command = checkCommandOf(current, new TaskGraph(current).get(task.number));
    const hooks = await hooksDueOnWork(workspace, task, tips);
    if (command || hooks.length > 0) await runCheck(site, command, hooks, { ...orders.workplace, tips });
    return { ...turn, changedNothing };
  }
}

/** While tasks that it started are under way, the agent has no process. Returns too when nothing is left to wait for. */
async function awaitNews(site: TaskSite, hasNews: () => boolean): Promise<void> {
  const { workspace, task, stop } = site;
  for (let isFirst = true; ; isFirst = false) {
    // Before the news, so that a task which ends in between is not missed.
    const awaited = awaitedBy(workspace, task);
    if (hasNews() || awaited.length === 0) return;
    if (isFirst) site.record({ type: "waiting", tasks: awaited.map(({ id }) => id) });
    await sleep(WAIT_MS);
    stop.throwIfAborted();
    if (site.link?.lost) throw site.link.lost;
    await settleSessions(workspace);
  }
}

/** However the turn ended, what the agent left goes onto the task's branch. */
function keepWork({ workspace, task: found }: TaskSite, { session }: Orders): Promise<Tips> {
  return withTask(workspace, found, (task) =>
    commitLeftovers(workspace, task, `Auwai-Task: ${task.id}\nAuwai-Attempt: ${session.attempt}`),
  );
}
