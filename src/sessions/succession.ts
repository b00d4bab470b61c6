// When a fleet's worker is lost, the task goes on as a new attempt. The supervisor stays the same and the task stays
// working, so whoever waits for it, be that a person, a run or an orchestrator, has nothing to do.
import { randomUUID } from "node:crypto";
import { tryLock } from "../base/lock.ts";
import { indent } from "../base/text.ts";
import { describeTask, type Task } from "../tasks/model.ts";
import { promptFor } from "../tasks/quoting.ts";
import { TaskGraph } from "../tasks/store.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { markUnreported } from "./children.ts";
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

/** `messages` are those that the lost session took. As in a launch, the lock is taken before the session is recorded. */
export async function succeed(
  workspace: Workspace,
  lost: Orders,
  task: Task,
  messages: readonly string[],
  ending: Ending,
): Promise<Successor> {
  const orders = await ordersAfter(workspace, lost, task, messages);
  const { id } = orders.session;
  writeSessionFiles(workspace, orders);
  const release = tryLock(sessionLock(workspace, id));
  if (!release) throw new Error(`the session ${id} has a supervisor already`);
  markUnreported(workspace, task);
  replaceSession(workspace, lost.session, ending, orders.session);
  return { orders, release };
}

/** The lost agent's context is as old as its attempt, so what has come up since is added. */
async function ordersAfter(
  workspace: Workspace,
  orders: Orders,
  task: Task,
  messages: readonly string[],
): Promise<Orders> {
  const { session, context, resumed, ...rest } = orders;
  const attempt = session.attempt + 1;
  // A command has no memory, so its latest prompt is all that it has to do.
  const isCommand = orders.agent.protocol === "command";
  const told = isCommand ? [] : [...(resumed ? [orders.prompt] : []), ...messages].filter(Boolean);
  const children = new TaskGraph(workspace).children(task);
  const handover = [
    `# Attempt ${session.attempt} was cut short`,
    "Its machine was lost. Your files are the last that were received from it, so look at what is done before you go on. It ended like this:",
    await quoteEndOf(sessionFolder(workspace, session.id)),
    ...told.map((text) => `It had been given this message, which holds for you too:\n${indent(text, "> ")}`),
    ...(children.length > 0 ? [`These children exist by now: ${children.map(describeTask).join(", ")}.`] : []),
  ];
  return {
    ...rest,
    session: { ...session, id: `${task.id}.${attempt}`, attempt, marker: randomUUID() },
    prompt: isCommand ? (messages.at(-1) ?? (orders.prompt || promptFor(task))) : promptFor(task),
    context: `${context}\n\n${handover.join("\n")}`,
  };
}
