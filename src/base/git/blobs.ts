// The files that commits bring, and their content.
import { spawn } from "node:child_process";
import { buffer } from "node:stream/consumers";
import { AuwaiError } from "../errors.ts";
import { askGit, type GitFolder, git, splitLines, splitNul, withoutGitLocation } from "./run.ts";

export interface Version {
  commit: string;
  path: string;
  object: string;
}

const BATCH_BYTES = 2 ** 25;

/** Every version of a file that the commits of `range` add. A merge adds those that none of its parents has. */
export async function versionsIn(folder: GitFolder, range: readonly string[]): Promise<Version[]> {
  const commits = await git(folder, ["rev-list", "--stdin"], `${range.join("\n")}\n`);
  if (commits === "") return [];
  const options = ["--stdin", "-r", "-c", "--root", "--raw", "--no-abbrev", "-z"];
  const fields = splitNul(await git(folder, ["diff-tree", ...options], `${commits}\n`));
  const versions = new Map<string, Version>();
  for (let at = 0, commit = ""; at < fields.length; at++) {
    const field = fields[at] as string;
    if (!field.startsWith(":")) commit = field;
    else {
      // The modes of each parent and the result, then their objects, then a status.
      const words = field.split(" ");
      const [mode, object = "", path = ""] = [words[(words.length - 3) / 2], words.at(-2), fields[++at]];
      if (mode === "000000" || mode === "160000") continue;
      versions.set(`${object} ${path}`, { commit, path, object });
    }
  }
  return [...versions.values()];
}

/** Of `objects`, the blobs with at most `maxBytes`. Only a batch of them is in memory at a time. */
export async function* readBlobs(
  folder: GitFolder,
  objects: readonly string[],
  maxBytes: number,
): AsyncGenerator<[object: string, content: Buffer]> {
  if (objects.length === 0) return;
  const facts = await git(folder, ["cat-file", "--batch-check"], `${[...new Set(objects)].join("\n")}\n`);
  const batches: string[][] = [];
  let room = 0;
  for (const [object = "", type, size] of splitLines(facts).map((line) => line.split(" "))) {
    if (type !== "blob" || Number(size) > maxBytes) continue;
    if (room <= Number(size)) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    room -= Number(size);
    batches.at(-1)?.push(object);
  }
  for (const batch of batches) {
    const child = spawn("git", ["cat-file", "--batch=%(objectsize)"], {
      cwd: folder.path,
      env: withoutGitLocation(folder.env),
      stdio: ["pipe", "pipe", "ignore"],
    });
    child
      .on("error", () => {})
      .stdin.on("error", () => {})
      .end(`${batch.join("\n")}\n`);
    const output = await buffer(child.stdout);
    let at = 0;
    for (const object of batch) {
      const start = output.indexOf("\n", at) + 1;
      const end = start + Number(output.toString("latin1", at, start));
      if (start === 0 || !(end < output.length))
        throw new AuwaiError("git_failed", `git could not read ${object} in ${folder.path}`, "try again");
      yield [object, output.subarray(start, end)];
      at = end + 1;
    }
  }
}

/** For each of `paths` that has one, the filter through which git stores it. One that is not set up does not count. */
export async function filtersOf(checkout: GitFolder, paths: readonly string[]): Promise<Map<string, string>> {
  const filters = new Map<string, string>();
  if (paths.length === 0) return filters;
  const fields = splitNul(await git(checkout, ["check-attr", "-z", "--stdin", "filter"], `${paths.join("\0")}\0`));
  for (let at = 0; at < fields.length; at += 3) filters.set(fields[at] as string, fields[at + 2] as string);
  const settings = (await askGit(checkout, ["config", "--get-regexp", "^filter\\..*\\.(clean|process)$", "."])) ?? "";
  const known = new Set(settings.match(/(?<=^filter\.)\S+(?=\.\w+ )/gm));
  return new Map([...filters].filter(([, filter]) => known.has(filter)));
}
