// The life of one session, inside its supervisor.
import { join } from "node:path";
import { withLock } from "../base/lock.ts";
import { maskSecrets } from "../base/secrets.ts";
import { TaskGraph } from "../tasks/store.ts";
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Conversation } from "./conversation.ts";
import { takeMessages } from "./inbox.ts";
import { offeringVariables } from "./inheritance.ts";
import { CONTEXT_FILE, type Orders, PROGRAMS_FOLDER } from "./orders.ts";
import { workOnSegment } from "./reader-work.ts";
import { openSite, type SiteOptions, withTaskSite } from "./site.ts";
import { type Ending, endSession, sessionFolder, sessionLock } from "./store.ts";
import { workOnTask } from "./task-work.ts";
import { identityOf } from "./tools.ts";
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
    const transcript = new TranscriptWriter(folder);
    const warn = (message: string): void => transcript.append({ type: "warning", message });
    const workspace = { ...found, host: { ...found.host, warn } };
    if (!orders.resumed)
      transcript.append({ type: "start", prompt, persona: session.persona, env: session.env, cwd: workplace.cwd });

    const options: SiteOptions = {
      workspace,
      environment,
      stop: stop.signal,
      marker: session.marker,
      pathFolders: [join(folder, PROGRAMS_FOLDER)],
      variables: { ...identityOf(workspace, session), AUWAI_CONTEXT_FILE: join(folder, CONTEXT_FILE) },
      record: (event) => transcript.append(event),
    };
    const end = ({ outcome, summary }: Ending): undefined => {
      transcript.append({ type: "end", outcome, summary });
      endSession(workspace, session, { outcome, summary: maskSecrets(summary) });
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
  const { workspace } = options;
  const { session } = orders;
  if (session.task === null) {
    const segment = session.segment ?? "";
    const site = openSite({ ...options, variables: { ...options.variables, AUWAI_SEGMENT: segment } });
    return end(await workOnSegment(site, segment, new Conversation(site, orders, halt), orders.prompt));
  }

  const task = new TaskGraph(workspace).get(session.task);
  return offeringVariables(session, workspace.host.env, () =>
    withTaskSite(options, task, async (site) => {
      const conversation = new Conversation(site, orders, halt);
      for (let prompt: string | undefined = orders.prompt; prompt !== undefined; ) {
        const ending: Ending = await workOnTask(site, orders, conversation, prompt);
        // In one transaction, so that a message either is taken here or finds the session ended.
        prompt = stateOf(workspace).transaction(
          () => (ending.outcome === "review" ? takeMessages(workspace, task.number) : undefined) ?? end(ending),
        );
      }
    }),
  );
}
