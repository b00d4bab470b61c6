// How the processes on the coordinator's machine find each other. One that wants a worker opens a berth, which is a
// private socket, and posts a notice while that is open. The coordinator keeps nothing, so it can restart at any moment.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { dirname, join } from "node:path";
import { systemCode } from "../../base/errors.ts";
import { readJsonIfWhole, statsOf } from "../../base/files.ts";
import type { Host } from "../../base/host.ts";
import { replaceFile } from "../../base/storage.ts";
import type { TemporalDefinition } from "../definition.ts";
import type { Job, Placement } from "./protocol.ts";

export const BERTH_ID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
/** A worker calls this path, followed by the berth's id. */
export const WORKERS_PATH = "/workers/";

export interface Notice {
  workflowId: string;
  job: Job;
  definition: TemporalDefinition;
  /** It has a worker, so its workflow must never be started again. */
  isPlaced: boolean;
}

/** What the coordinator tells a berth. */
export type News =
  | { type: "placed"; placement: Placement }
  | { type: "lost"; cause: string }
  | { type: "delayed"; cause: string }
  | { type: "failed"; message: string; hint: string }
  | { type: "roll call" };

export function harbourPath({ home }: Host, name = ""): string {
  return join(home, "fleet", name);
}

/** Before anything is written there. */
function makeHarbour(host: Host): void {
  mkdirSync(harbourPath(host, "notices"), { recursive: true });
}

/** Made up once for each home. A host's name will not do: two machines may share one, and one may change its own. */
export function lastingId(host: Host, role: "coordinator" | "worker"): string {
  const path = harbourPath(host, `${role}-id`);
  makeHarbour(host);
  if (!existsSync(path)) replaceFile(path, [randomBytes(4).toString("hex")]);
  return readFileSync(path, "utf8");
}

/** Not under the home, since a socket's path may hold only about 100 bytes. */
export function berthSocket(id: string): string {
  return `/tmp/auwai-berth-${id}/socket`;
}

export function isGone(error: unknown): boolean {
  return systemCode(error) === "ENOENT" || systemCode(error) === "ECONNREFUSED";
}

export function postNotice(host: Host, notice: Notice): void {
  makeHarbour(host);
  replaceFile(harbourPath(host, `notices/${notice.job.berth}`), [JSON.stringify(notice)]);
}

/** Takes away its notice and its socket. */
export function clearBerth(host: Host, id: string): void {
  rmSync(dirname(berthSocket(id)), { recursive: true, force: true });
  rmSync(harbourPath(host, `notices/${id}`), { force: true });
}

export function postedIds(host: Host): string[] {
  return readdirSync(harbourPath(host, "notices")).filter((name) => BERTH_ID.test(name));
}

export function readNotice(host: Host, id: string): Notice | undefined {
  return readJsonIfWhole(harbourPath(host, `notices/${id}`));
}

/** False when the berth has closed. */
export async function tell(id: string, news: News): Promise<boolean> {
  // It may have come through Temporal.
  if (!BERTH_ID.test(id)) return false;
  const call = request({ socketPath: berthSocket(id), method: "POST", agent: false }).end(JSON.stringify(news));
  try {
    (await once(call, "response"))[0].resume();
    return true;
  } catch (error) {
    if (isGone(error)) return false;
    throw error;
  }
}

export function markCoordinator(host: Host): void {
  makeHarbour(host);
  writeFileSync(harbourPath(host, "seen"), "");
}

export function coordinatorSeenWithin(host: Host, ms: number): boolean {
  return Date.now() - (statsOf(harbourPath(host, "seen"))?.mtimeMs ?? 0) < ms;
}
