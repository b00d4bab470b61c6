// How the processes on the coordinator's machine find each other. One that wants a worker opens a dispatch socket, which is a
// private socket, and posts a notice while that is open. The coordinator keeps nothing, so it can restart at any moment.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { dirname, join } from "node:path";
import { type Host, readJsonIfWhole, replaceFile, statsOf, systemCode } from "../../../base/index.ts";
import type { TemporalDefinition } from "../definition.ts";
import type { Job, Placement } from "./protocol.ts";

export const DISPATCH_ID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
/** A worker calls this path, followed by the dispatch socket's id. */
export const WORKERS_PATH = "/workers/";

export interface Notice {
  workflowId: string;
  job: Job;
  definition: TemporalDefinition;
  /** It has a worker, so its workflow must never be started again. */
  isPlaced: boolean;
}

/** What the coordinator tells a dispatch socket. */
export type News =
  | { type: "placed"; placement: Placement }
  | { type: "lost"; cause: string }
  | { type: "delayed"; cause: string }
  | { type: "failed"; message: string; hint: string }
  | { type: "roll call" };

export function registryPath({ home }: Host, name = ""): string {
  return join(home, "fleet", name);
}

/** Before anything is written there. */
function makeRegistry(host: Host): void {
  mkdirSync(registryPath(host, "notices"), { recursive: true });
}

/** Made up once for each home. A host's name will not do: two machines may share one, and one may change its own. */
export function lastingId(host: Host, role: "coordinator" | "worker"): string {
  const path = registryPath(host, `${role}-id`);
  makeRegistry(host);
  if (!existsSync(path)) replaceFile(path, [randomBytes(4).toString("hex")]);
  return readFileSync(path, "utf8");
}

/** Not under the home, since a socket's path may hold only about 100 bytes. */
export function dispatchSocketPath(id: string): string {
  return `/tmp/auwai-dispatch-${id}/socket`;
}

export function isGone(error: unknown): boolean {
  return systemCode(error) === "ENOENT" || systemCode(error) === "ECONNREFUSED";
}

export function postNotice(host: Host, notice: Notice): void {
  makeRegistry(host);
  replaceFile(registryPath(host, `notices/${notice.job.berth}`), [JSON.stringify(notice)]);
}

/** Takes away its notice and its socket. */
export function clearDispatch(host: Host, id: string): void {
  rmSync(dirname(dispatchSocketPath(id)), { recursive: true, force: true });
  rmSync(registryPath(host, `notices/${id}`), { force: true });
}

export function postedIds(host: Host): string[] {
  return readdirSync(registryPath(host, "notices")).filter((name) => DISPATCH_ID.test(name));
}

export function readNotice(host: Host, id: string): Notice | undefined {
  return readJsonIfWhole(registryPath(host, `notices/${id}`));
}

/** False when the dispatch socket has closed. */
export async function tell(id: string, news: News): Promise<boolean> {
  // It may have come through Temporal.
  if (!DISPATCH_ID.test(id)) return false;
  const call = request({ socketPath: dispatchSocketPath(id), method: "POST", agent: false }).end(JSON.stringify(news));
  try {
    (await once(call, "response"))[0].resume();
    return true;
  } catch (error) {
    if (isGone(error)) return false;
    throw error;
  }
}

export function markCoordinator(host: Host): void {
  makeRegistry(host);
  writeFileSync(registryPath(host, "seen"), "");
}

export function coordinatorSeenWithin(host: Host, ms: number): boolean {
  return Date.now() - (statsOf(registryPath(host, "seen"))?.mtimeMs ?? 0) < ms;
}
