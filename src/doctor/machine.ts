// What Auwai itself needs.
import { FULL_DISK_HINT } from "../base/errors.ts";
import { isFolder } from "../base/files.ts";
import type { Host } from "../base/host.ts";
import { isDiskFull, isWritable, nearestExisting } from "../base/storage.ts";
import { git } from "../git/run.ts";
import { homeOf } from "../workspace/home.ts";
import { type Diagnosis, ok, problem } from "./diagnosis.ts";
import { isOlder, OLDEST_GIT } from "./versions.ts";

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
