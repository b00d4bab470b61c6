// A task's session: setup, the agent's turns with a commit after each, its children's work, and the check.

import { setTimeout as sleep } from "node:timers/promises";
import { checkCommandOf, type Tips } from "../tasks/checks.ts";
import { conflictInstructions, takeInChildren } from "../tasks/integration.ts";
import { commitLeftovers, refuseIfUnresolved, unresolvedIn } from "../tasks/leftovers.ts";
import { withTask } from "../tasks/lifecycle.ts";
import { TaskGraph } from "../tasks/store.ts";
import { openWorkspace } from "../workspace/workspace.ts";
import { withCheckpoints } from "./checkpoints.ts";
import { awaitedBy, takeResults } from "./children.ts";
import { settleSessions } from "./control.ts";
import type { Conversation } from "./conversation.ts";
import type { Orders } from "./orders.ts";
import { fetchFrom } from "./remote-scripts.ts";
import { runCheck, setUpWorktrees } from "./scripts.ts";
import type { TaskSite } from "./site.ts";
import type { Ending } from "./store.ts";
import { endingOf } from "./watch.ts";

const WAIT_MS = 150;

export async function workOnTask(
  site: TaskSite,
  orders: Orders,
  conversation: Conversation,
  firstPrompt: string,
  takeMessages: () => string | undefined,
): Promise<Ending> {
  const { workspace, task } = site;
  const news = (): string | undefined =>
    takeMessages() ?? (conversation.remembers ? takeResults(workspace, task) : undefined);

  for (let prompt = firstPrompt; ; ) {
    await setUpWorktrees(site);
    const turn = await withCheckpoints(site, () => conversation.turn(prompt, news)).catch(endingOf);
    if (site.link?.lost) throw site.link.lost;
    await fetchFrom(site);
    let tips = await keepWork(site, orders);
    const lost = orders.workplace.tips.find(({ repo }) => !tips.some((tip) => tip.repo === repo));
    if (lost)
      return { outcome: "failed", summary: `its worktree of ${lost.repo} was deleted; the next start makes it again` };
    if (turn.outcome !== "review") return turn;
    refuseIfUnresolved(workspace, task);

    const wakening = conversation.remembers ? await awaitNews(site, news) : news();
    tips = (await takeInChildren(workspace, task, { resolve: conversation.remembers })) ?? tips;
    const conflicts = unresolvedIn(workspace, task);
    prompt = [wakening, conflicts.length > 0 && conflictInstructions(conflicts)].filter(Boolean).join("\n\n");
    if (prompt) continue;

    // Read anew: a turn is long, and the check may have been corrected meanwhile.
    const current = openWorkspace(workspace.host, workspace.root);
    const command = checkCommandOf(current, new TaskGraph(current).get(task.number));
    if (command) await runCheck(site, command, { ...orders.workplace, tips });
    return turn;
  }
}

/** While tasks that it started are under way, the agent has no process. Undefined when nothing is left to wait for. */
async function awaitNews(site: TaskSite, news: () => string | undefined): Promise<string | undefined> {
  const { workspace, task, stop } = site;
  for (let isFirst = true; ; isFirst = false) {
    // Before the news, so that a task which ends in between is not missed.
    const awaited = awaitedBy(workspace, task);
    const text = news();
    if (text !== undefined || awaited.length === 0) return text;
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
    commitLeftovers(workspace, task, `${task.title}\n\nAuwai-Task: ${task.id}\nAuwai-Attempt: ${session.attempt}\n`),
  );
}
