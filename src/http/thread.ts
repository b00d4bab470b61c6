// The program of one of the server's threads. Indexing and SQLite block whoever calls them, so operations run here.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { Progress } from "../base/host.ts";
import { catalog } from "../ops/catalog.ts";
import { type Caller, type Operation, perform } from "../ops/operation.ts";
import { answerMcp } from "./mcp.ts";
import type { Failure } from "./protocol.ts";
import { failureOf } from "./refusals.ts";
import { tidyIfDue } from "./tidying.ts";

export type Site = Pick<Caller, "cwd" | "env">;

export type McpCall = { mcp: { url: string; headers: Record<string, string>; body: string } };
export type Call = { operation: string; input: unknown } | McpCall;

export interface Reply {
  status: number;
  type: string;
  body: string;
}

export type Order = { id: number } & (
  | { type: "call"; call: Call }
  | { type: "interrupt" }
  /** Whether the reply reached its reader in full. */
  | { type: "receipt"; delivered: boolean }
);

export type News =
  | { type: "event"; event: object }
  | { type: "warning"; message: string }
  | ({ type: "progress" } & Progress)
  | { type: "reply"; reply: Reply }
  | { type: "end"; error: Failure | null };

const PROGRESS_EVERY_MS = 150;

const port = parentPort as MessagePort;
const calls = new Map<number, { stop: AbortController; settle?: (delivered: boolean) => void }>();

async function run(id: number, call: Call): Promise<void> {
  const tell = (news: News): void => port.postMessage({ id, news });
  const stop = new AbortController();
  calls.set(id, { stop });
  let reportedAt = Date.now();
  const caller: Caller = {
    ...(workerData as Site),
    format: "json",
    interruption: () => stop.signal,
    emit: (event) => tell({ type: "event", event }),
    warn: (message) => tell({ type: "warning", message }),
    progress(progress) {
      if (Date.now() - reportedAt < PROGRESS_EVERY_MS) return;
      reportedAt = Date.now();
      tell({ type: "progress", ...progress });
    },
  };
  const deliver = (reply: Reply): Promise<void> =>
    new Promise((resolve, reject) => {
      calls.set(id, { stop, settle: (delivered) => (delivered ? resolve() : reject(new Error("the client left"))) });
      tell({ type: "reply", reply });
    });

  const work =
    "mcp" in call
      ? answerMcp(caller, call.mcp, deliver, stop.signal)
      : perform(catalog.get(call.operation) as Operation, caller, call.input, (result) =>
          deliver({ status: 200, type: "application/json", body: JSON.stringify(result) }),
        );
  const error = await work.then(() => null, failureOf);
  calls.delete(id);
  tell({ type: "end", error });
  tidyIfDue();
}

port.on("message", (order: Order) => {
  if (order.type === "call") void run(order.id, order.call);
  else if (order.type === "interrupt") calls.get(order.id)?.stop.abort();
  else calls.get(order.id)?.settle?.(order.delivered);
});
