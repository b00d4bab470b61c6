// What stays in an outpost when its work is fetched: files beside the clones, and installed packages.
import * as z from "zod";
import { AuwaiError } from "../base/errors.ts";
import { check } from "../base/schemas.ts";
import type { LeftOut } from "../tasks/left-out.ts";
import { saveLeftOutAfar, straysAmong } from "../tasks/strays.ts";
import type { Fingerprints } from "../tasks/worktree-store.ts";
import type { Outpost } from "./outpost.ts";
import { placeOf } from "./store.ts";

export async function entriesThere({ remote, folder, record }: Outpost): Promise<Fingerprints> {
  return check(
    z.array(z.tuple([z.string(), z.string()])),
    await remote.link.call("entriesBeside", { folder, names: record.shared.map(([repo]) => repo) }),
    (problem) => new AuwaiError("invalid", `the runner in ${remote.link.name} is damaged: ${problem}`, "try again"),
  );
}

export async function straysThere(outpost: Outpost): Promise<string[]> {
  return straysAmong(outpost.workspace, outpost.task, placeOf(outpost.record), await entriesThere(outpost));
}

/** `installed` are the dependency folders of the clones. */
export async function recordLeftOut(outpost: Outpost, installed: Array<[repo: string, path: string]>): Promise<void> {
  const env = placeOf(outpost.record);
  const files: LeftOut[] = [];
  for (const path of await straysThere(outpost))
    files.push({ repo: null, path, why: "outside", env, folder: outpost.folder });
  for (const [repo, path] of installed)
    files.push({ repo, path, why: "dependencies", env, folder: outpost.cloneOf(repo) });
  saveLeftOutAfar(outpost.workspace, outpost.task, env, files);
}
