// The life of one session, inside its supervisor.

import { withLock } from "../base/lock.ts";
import { maskSecrets } from "../base/secrets.ts";
import { concealerFor } from "../environments/concealment.ts";
import { TaskGraph } from "../tasks/store.ts";
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Conversation } from "./conversation.ts";
import { takeMessages } from "./inbox.ts";
import { offeringVariables } from "./inheritance.ts";
import type { Orders } from "./orders.ts";
import { workOnSegment } from "./reader-work.ts";
import { type Site, type SiteOptions, withSite } from "./site.ts";
import { type Ending, endSession, sessionFolder, sessionLock } from "./store.ts";
import { workOnTask } from "./task-work.ts";
import { TranscriptWriter } from "./transcript-writer.ts";
import { endingOf, type Halt } from "./watch.ts";

/** `awaitOrders` is called once the lock is held, and gives nothing if the start was called off. */
export function supervise(
  found: Workspace,
  id: string,
  awaitOrders: () => Promise<Orders | undefined>,
  stop: AbortController,
): Promise<void> {
  return withLock(sessionLock(found, id), async () => {
    const orders = await awaitOrders();
    if (!orders) return;
    const { session, prompt, workplace, environment } = orders;
    const folder = sessionFolder(found, id);
    const conceal = concealerFor(environment, found.host.env);
    const transcript = new TranscriptWriter(folder, conceal);
    const warn = (message: string): void => transcript.append({ type: "warning", message });
    const workspace = { ...found, host: { ...found.host, warn } };
    if (!orders.resumed)
      transcript.append({ type: "start", prompt, persona: session.persona, env: session.env, cwd: workplace.cwd });

    const options: SiteOptions = {
      ...{ workspace, environment, orders },
      task: session.task === null ? undefined : new TaskGraph(workspace).get(session.task),
      stop: stop.signal,
      marker: session.marker,
      record: (event) => transcript.append(event),
    };
    const end = ({ outcome, summary }: Ending): undefined => {
      transcript.append({ type: "end", outcome, summary });
      endSession(workspace, session, { outcome, summary: maskSecrets(conceal(summary)) });
    };
    await work(options, orders, (reason) => stop.abort(reason), end).catch((error) => end(endingOf(error)));
    transcript.close();
  });
}

async function work(
  options: SiteOptions,
  orders: Orders,
  halt: (reason: Halt) => void,
  end: (ending: Ending) => undefined,
): Promise<void> {
  const { workspace, task } = options;
  const { session } = orders;
  if (!task) {
    const read = (site: Site): Promise<Ending> =>
      workOnSegment(site, session.segment ?? "", new Conversation(site, orders, halt), orders.prompt);
    return end(await withSite(options, read));
  }
  return offeringVariables(session, workspace.host.env, () =>
    withSite(options, async (site) => {
      const conversation = new Conversation(site, orders, halt);
      for (let prompt: string | undefined = orders.prompt; prompt !== undefined; ) {
        const ending: Ending = await workOnTask({ ...site, task }, orders, conversation, prompt);
        // In one transaction, so that a message either is taken here or finds the session ended.
        prompt = stateOf(workspace).transaction(
          () => (ending.outcome === "review" ? takeMessages(workspace, task.number) : undefined) ?? end(ending),
        );
      }
    }),
  );
}
