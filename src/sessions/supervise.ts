// The life of one session, inside its supervisor.

import { withLock } from "../base/lock.ts";
import { maskSecrets } from "../base/secrets.ts";
import { concealerFor, secretValues } from "../environments/concealment.ts";
import { Unreachable, WorkerLost } from "../environments/environment.ts";
import { findAgent } from "../personas/agent.ts";
import { TaskGraph } from "../tasks/store.ts";
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Conversation } from "./conversation.ts";
import { hasMessages, takeMessages } from "./inbox.ts";
import { offeringVariables } from "./inheritance.ts";
import type { Orders } from "./orders.ts";
import { workOnSegment } from "./reader-work.ts";
import { type Site, type SiteOptions, withSite } from "./site.ts";
import { type Ending, endSession, sessionFolder, sessionLock } from "./store.ts";
import { MAX_SUCCESSORS, type Successor, succeed } from "./succession.ts";
import { workOnTask } from "./task-work.ts";
import { TranscriptWriter } from "./transcript-writer.ts";
import { endingOf, type Halt } from "./watch.ts";

/** `awaitOrders` is called once the lock is held, and gives nothing if the start was called off. */
export async function supervise(
  workspace: Workspace,
  id: string,
  awaitOrders: () => Promise<Orders | undefined>,
  stop: AbortController,
): Promise<void> {
  let next = await withLock(sessionLock(workspace, id), async () => {
    const orders = await awaitOrders();
    return orders && runSession(workspace, orders, stop, true);
  });
  for (let count = 1; next; count++) {
    const { orders, release } = next;
    next = await runSession(workspace, orders, stop, count < MAX_SUCCESSORS).finally(release);
  }
}

/** Gives the session that has taken its place, if its worker was lost. */
async function runSession(
  found: Workspace,
  orders: Orders,
  stop: AbortController,
  mayGoOn: boolean,
): Promise<Successor | undefined> {
  const { session, prompt, workplace, environment } = orders;
  const conceal = concealerFor(environment, found.host.env);
  const transcript = new TranscriptWriter(sessionFolder(found, session.id), secretValues(environment, found.host.env));
  const warn = (message: string): void => transcript.append({ type: "warning", message });
  const workspace = { ...found, host: { ...found.host, warn } };
  if (!orders.resumed)
    transcript.append({ type: "start", prompt, persona: session.persona, env: session.env, cwd: workplace.cwd });

  const options: SiteOptions = {
    workspace,
    environment,
    orders,
    task: session.task === null ? undefined : new TaskGraph(workspace).get(session.task),
    stop: stop.signal,
    marker: session.marker,
    record: (event) => transcript.append(event),
  };
  const announce = ({ outcome, summary, changedNothing = false }: Ending): Ending => {
    transcript.append({ type: "end", outcome, summary });
    return { outcome, summary: maskSecrets(conceal(summary)), changedNothing };
  };
  const end = (ending: Ending): undefined => void endSession(workspace, session, announce(ending));
  const messages: string[] = [];
  try {
    return void (await work(options, orders, messages, (reason) => stop.abort(reason), end));
  } catch (error) {
    // A stop is what the user asked for, also when the far side did not answer it.
    const cause = error instanceof Unreachable && stop.signal.aborted ? stop.signal.reason : error;
    if (!(cause instanceof WorkerLost && options.task && mayGoOn)) return end(endingOf(cause));
    return await succeed(workspace, orders, options.task, messages, announce(endingOf(cause)));
  } finally {
    transcript.close();
  }
}

/** It adds each message that it takes to `messages`. */
async function work(
  options: SiteOptions,
  orders: Orders,
  messages: string[],
  halt: (reason: Halt) => void,
  end: (ending: Ending) => undefined,
): Promise<void> {
  const { workspace, task } = options;
  const { session } = orders;
  const converse = async (site: Site): Promise<Conversation> => {
    // A fleet's workers need not all have the same agents.
    const isFleet = orders.environment.kind === "temporal";
    const agent = isFleet ? await findAgent(workspace.host, orders.persona, site) : orders.agent;
    return new Conversation(site, { ...orders, agent }, halt);
  };
  if (!task) {
    const read = async (site: Site): Promise<Ending> =>
      workOnSegment(site, session.segment ?? "", await converse(site), orders.prompt);
    return end(await withSite(options, read));
  }
  const take = (): string => {
    const text = takeMessages(workspace, session);
    if (text) messages.push(text);
    return text;
  };
  return offeringVariables(session, workspace.host.env, () =>
    withSite(options, async (site) => {
      const conversation = await converse(site);
      for (let prompt: string | undefined = orders.prompt; prompt !== undefined; ) {
        const ending: Ending = await workOnTask({ ...site, task }, orders, conversation, prompt, take);
        // In one transaction, so that a message either is seen here or finds the session ended.
        prompt = stateOf(workspace).transaction(() =>
          ["review", "question"].includes(ending.outcome) && hasMessages(workspace, session) ? "" : end(ending),
        );
      }
    }),
  );
}
