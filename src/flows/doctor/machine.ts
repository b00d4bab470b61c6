// What Auwai itself needs.

import { git } from "../../base/git/index.ts";
import { FULL_DISK_HINT, type Host, isDiskFull, isFolder, isWritable, nearestExisting } from "../../base/index.ts";
import { homeOf } from "../../workspace/index.ts";
import { type Diagnosis, ok, problem } from "./diagnosis.ts";

export function checkNode(): Diagnosis[] {
  const { node } = process.versions;
  const isSupported = !isOlder(node, node.startsWith("20.") ? "20.19" : "22.16");
  if (isSupported) return [ok(`Node ${node}`)];
  return [problem(`Node ${node} is not supported`, "install Node 22.16 or newer, or 20.19")];
}

export async function checkGit({ env }: Host): Promise<Diagnosis[]> {
  const [version = "0"] = /\d+(?:\.\d+)+/.exec(await git({ path: "/", env }, ["--version"])) ?? [];
  if (!isOlder(version, OLDEST_GIT)) return [ok(`git ${version}`)];
  return [problem(`git ${version} is too old to merge without a checkout`, `install git ${OLDEST_GIT} or newer`)];
}

export function checkHome(host: Host): Diagnosis[] {
  const nearest = nearestExisting(host.home);
  if (!isFolder(nearest) || !isWritable(nearest)) {
    return [problem(`${nearest} is not a folder that can be written`, "correct that, or set AUWAI_HOME to another")];
  }
  if (isDiskFull(host.home)) return [problem(`the disk that holds ${host.home} is full`, FULL_DISK_HINT)];
  homeOf(host);
  return [ok(host.home)];
}

export const OLDEST_GIT = "2.39";

/** For versions of dotted numbers. */
export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}
