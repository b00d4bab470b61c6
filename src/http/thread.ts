// The program of one of the server's threads. Indexing and SQLite block whoever calls them, so operations run here.

import { getHeapStatistics } from "node:v8";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { Progress } from "../base/host.ts";
import { catalog } from "../ops/catalog.ts";
import { type Caller, type Operation, perform } from "../ops/operation.ts";
import type { Failure } from "./protocol.ts";
import { failureOf } from "./refusals.ts";

export type Site = Pick<Caller, "cwd" | "env">;

export interface Call {
  operation: string;
  input: unknown;
}

export type Order = { id: number } & (
  | ({ type: "call" } & Call)
  | { type: "interrupt" }
  /** Whether the result reached its reader in full. */
  | { type: "receipt"; delivered: boolean }
);

export type News =
  | { type: "event"; event: object }
  | { type: "warning"; message: string }
  | ({ type: "progress" } & Progress)
  | { type: "result"; json: string }
  | { type: "end"; error: Failure | null; memory: number };

const PROGRESS_EVERY_MS = 150;

const port = parentPort as MessagePort;
const calls = new Map<number, { stop: AbortController; settle?: (delivered: boolean) => void }>();

async function run(id: number, { operation, input }: Call): Promise<void> {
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
  const deliver = (result: unknown): Promise<void> =>
    new Promise((resolve, reject) => {
      calls.set(id, { stop, settle: (delivered) => (delivered ? resolve() : reject(new Error("the client left"))) });
      tell({ type: "result", json: JSON.stringify(result) });
    });

  const error = await perform(catalog.get(operation) as Operation, caller, input, deliver).then(() => null, failureOf);
  calls.delete(id);
  const { total_heap_size, external_memory } = getHeapStatistics();
  tell({ type: "end", error, memory: total_heap_size + external_memory });
}

port.on("message", (order: Order) => {
  if (order.type === "call") void run(order.id, order);
  else if (order.type === "interrupt") calls.get(order.id)?.stop.abort();
  else calls.get(order.id)?.settle?.(order.delivered);
});
