// What stays in a remote clone when its work is fetched: files beside the clones, and installed packages.
import * as z from "zod";
import { AuwaiError, check } from "../../base/index.ts";
import { type Fingerprints, type LeftOut, saveLeftOutAfar, straysAmong } from "../../tasks/worktrees/index.ts";
import type { RemoteClone } from "./remote-clone.ts";
import { placeOf } from "./store.ts";

export async function entriesThere({ remote, folder, record }: RemoteClone): Promise<Fingerprints> {
  return check(
    z.array(z.tuple([z.string(), z.string()])),
    await remote.link.call("entriesBeside", { folder, names: record.shared.map(([repo]) => repo) }),
    (problem) => new AuwaiError("damaged", `the runner in ${remote.link.name} is damaged: ${problem}`, "try again"),
  );
}

export async function straysThere(remoteClone: RemoteClone): Promise<string[]> {
  return straysAmong(
    remoteClone.workspace,
    remoteClone.task,
    placeOf(remoteClone.record),
    await entriesThere(remoteClone),
  );
}

/** `installed` are the dependency folders of the clones. */
export async function recordLeftOut(
  remoteClone: RemoteClone,
  installed: Array<[repo: string, path: string]>,
): Promise<void> {
  const env = placeOf(remoteClone.record);
  const files: LeftOut[] = [];
  for (const path of await straysThere(remoteClone))
    files.push({ repo: null, path, why: "outside", env, folder: remoteClone.folder });
  for (const [repo, path] of installed)
    files.push({ repo, path, why: "dependencies", env, folder: remoteClone.cloneOf(repo) });
  saveLeftOutAfar(remoteClone.workspace, remoteClone.task, env, files);
}
