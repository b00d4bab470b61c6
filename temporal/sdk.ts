// The SDK, from wherever the user has installed it.
import { createRequire } from "node:module";
import type * as activity from "@temporalio/activity";
import type * as client from "@temporalio/client";
import type * as worker from "@temporalio/worker";
import type { Connection } from "../src/agents/environments/fleet/protocol.ts";

export interface Sdk {
  /** Of its main file. */
  path: string;
  worker: typeof worker;
  client: typeof client;
  activity: typeof activity;
}

const CONNECT_MS = 12_000;

export function loadSdk(path: string): Sdk {
  const load = createRequire(path);
  return { path, worker: load(path), client: load("@temporalio/client"), activity: load("@temporalio/activity") };
}

/** It makes one call, so that a wrong namespace or key is refused here. */
export async function connect(
  { worker }: Sdk,
  { address, namespace, apiKey, tls }: Connection,
): Promise<worker.NativeConnection> {
  const security = tls && {
    serverRootCACertificate: tls.ca,
    serverNameOverride: tls.serverName,
    clientCertPair: tls.cert && tls.key && { crt: tls.cert, key: tls.key },
  };
  const metadata = { "temporal-namespace": namespace };
  const connection = await inTime(worker.NativeConnection.connect({ address, apiKey, metadata, tls: security }));
  try {
    await inTime(connection.workflowService.describeNamespace({ namespace }));
    return connection;
  } catch (error) {
    await connection.close();
    throw error;
  }
}

export function inTime<T>(call: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no answer in ${CONNECT_MS / 1000} s`)), CONNECT_MS).unref();
    call.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Runs them until `stop` fires or one fails, then closes their connection. */
export async function runAll(
  workers: readonly worker.Worker[],
  connection: worker.NativeConnection,
  stop: AbortSignal,
): Promise<void> {
  const runs = workers.map((each) => each.run());
  const shutDown = (): void => {
    for (const each of workers) if (each.getState() === "RUNNING") each.shutdown();
  };
  if (stop.aborted) shutDown();
  stop.addEventListener("abort", shutDown);
  try {
    await Promise.all(runs);
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    shutDown();
    await Promise.allSettled(runs);
    await connection.close().catch(() => {});
  }
}
