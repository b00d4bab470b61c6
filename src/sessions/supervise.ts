// The life of one session, inside its supervisor.
import { join } from "node:path";
import { toAuwaiError } from "../base/errors.ts";
import { withLock } from "../base/lock.ts";
import { maskSecrets } from "../base/secrets.ts";
import { openEnvironment } from "../environments/catalog.ts";
import { loadRuntime } from "../runtimes/runtime.ts";
import { type Outcome, withTask } from "../tasks/lifecycle.ts";
import { TaskGraph } from "../tasks/store.ts";
import { commitLeftovers } from "../tasks/worktrees.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { CONTEXT_FILE, type Orders, PROGRAMS_FOLDER } from "./launch.ts";
import { endSession, sessionFolder, sessionLock } from "./store.ts";
import { openTranscript, type TranscriptWriter } from "./transcript.ts";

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
    const { session, prompt, workplace } = orders;
    const transcript = openTranscript(sessionFolder(workspace, id));
    transcript.append({ type: "start", prompt, persona: session.persona, env: session.env, cwd: workplace.cwd });

    const turn = await runAgent(workspace, orders, transcript, stop).catch(failure);
    const { outcome, summary } = await keepWork(workspace, orders, turn).catch(failure);
    transcript.append({ type: "end", outcome, summary });
    transcript.close();
    endSession(workspace, session, outcome, maskSecrets(summary));
  });
}

async function runAgent(
  workspace: Workspace,
  orders: Orders,
  transcript: TranscriptWriter,
  stop: AbortSignal,
): Promise<Ending> {
  const { session, agent, workplace, prompt, context } = orders;
  const folder = sessionFolder(workspace, session.id);
  const runtime = await loadRuntime(agent);
  const process = await openEnvironment(workspace.host, orders.environment).start({
    ...agent,
    cwd: workplace.cwd,
    marker: session.marker,
    pathFolders: [join(folder, PROGRAMS_FOLDER)],
    variables: {
      AUWAI_TASK: new TaskGraph(workspace).idOf(session.task),
      AUWAI_WORKSPACE: workspace.handle,
      AUWAI_CONTEXT_FILE: join(folder, CONTEXT_FILE),
    },
  });
  if (stop.aborted) void process.end();
  stop.addEventListener("abort", () => void process.end());
  try {
    const ending = await runtime(process, { ...workplace, agent, prompt, context, record: transcript.append });
    return stop.aborted ? { outcome: "stopped", summary: "" } : ending;
  } finally {
    await process.end();
  }
}

/** However the turn ended, what the agent left goes onto the task's branch. */
async function keepWork(workspace: Workspace, { session }: Orders, ending: Ending): Promise<Ending> {
  await withTask(workspace, new TaskGraph(workspace).get(session.task), (task) =>
    commitLeftovers(workspace, task, `${task.title}\n\nAuwai-Task: ${task.id}\nAuwai-Attempt: ${session.attempt}\n`),
  );
  return ending;
}

function failure(error: unknown): Ending {
  const { message, hint } = toAuwaiError(error);
  return { outcome: "failed", summary: `${message}\n${hint}` };
}
