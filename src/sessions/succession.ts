// When a fleet's worker is lost, the task goes on as a new attempt. The supervisor stays the same and the task stays
// working, so whoever waits for it, be that a person, a run or an orchestrator, has nothing to do.
import { randomUUID } from "node:crypto";
import { tryLock } from "../base/lock.ts";
import { aheadOf } from "../outposts/retrieval.ts";
import { saveOutpost } from "../outposts/store.ts";
import type { Task } from "../tasks/model.ts";
import { promptFor } from "../tasks/quoting.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { writeSessionFiles } from "./launch.ts";
import type { Orders } from "./orders.ts";
import { quoteEndOf } from "./recap.ts";
import { type Ending, replaceSession, sessionFolder, sessionLock } from "./store.ts";

/** Or an agent that brings its machine down would go through the whole fleet. */
export const MAX_SUCCESSORS = 3;

export interface Successor {
  orders: Orders;
  /** Of its lock. */
  release(): void;
}

/** As in a launch, the lock is taken before the session is recorded. */
export async function succeed(workspace: Workspace, lost: Orders, task: Task, ending: Ending): Promise<Successor> {
  const orders = await ordersAfter(workspace, lost, task);
  const { id } = orders.session;
  writeSessionFiles(workspace, orders);
  const release = tryLock(sessionLock(workspace, id));
  if (!release) throw new Error(`the session ${id} has a supervisor already`);
  // If the worker comes back, what it has goes onto a branch of its own.
  for (const record of aheadOf(workspace, task)) saveOutpost(workspace, record, { standing: "bypassed" });
  replaceSession(workspace, lost.session, ending, orders.session);
  return { orders, release };
}

async function ordersAfter(workspace: Workspace, orders: Orders, task: Task): Promise<Orders> {
  const { session, context, resumed: _resumed, ...rest } = orders;
  const attempt = session.attempt + 1;
  const handover = [
    `# Attempt ${session.attempt} was cut short`,
    "Its machine was lost. Your files are the last that were received from it, so look at what is done before you go on. It ended like this:",
    await quoteEndOf(sessionFolder(workspace, session.id)),
  ];
  return {
    ...rest,
    session: { ...session, id: `${task.id}.${attempt}`, attempt, marker: randomUUID() },
    prompt: promptFor(task),
    context: `${context}\n\n${handover.join("\n")}`,
  };
}
