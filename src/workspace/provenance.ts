// A manifest names commands to run and folders to write. So one that came with a repository is never taken up merely
// because the user stands in that repository; it must be named once.
import { isInside } from "../base/files.ts";
import type { Host } from "../base/host.ts";
import { tracksStateFolder } from "../repo/own-folder.ts";
import { registrations } from "./registry.ts";

/** `repos` are those of the user's workspaces, which may be plain folders that git knows nothing about. */
export function cameWithRepository(host: Host, root: string, repos: () => ReadonlyArray<{ path: string }>): boolean {
  if (registrations(host).some((known) => known.root === root)) return false;
  return tracksStateFolder({ path: root, env: host.env }) || repos().some(({ path }) => isInside(path, root));
}
