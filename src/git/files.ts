// Git's own answers about the files in a folder, whether or not the folder is a repository.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { askGit, type GitFolder, git, gitFailure, splitNul, tryGit } from "./run.ts";

export interface FileListing {
  /** Tracked files, plus untracked ones that are not ignored. A nested repository ends in a slash. */
  paths: string[];
  /** Tracked, but left out of a sparse checkout. */
  sparse: ReadonlySet<string>;
  /** Path, then attribute, to its value. Unspecified attributes are left out. */
  attributes(paths: readonly string[], names: readonly string[]): Promise<Map<string, Record<string, string>>>;
}

const LIST = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate", "-t"];

/** A plain folder is listed through an empty repository made at `standIn`, so that its ignore files still apply. */
export async function listFiles(folder: GitFolder, standIn: string): Promise<FileListing> {
  const listed = await tryGit(folder, LIST);
  if (listed.status !== 0 && !listed.stderr.includes("not a git repository")) throw gitFailure(folder, listed);
  const isPlain = listed.status !== 0 || (listed.stdout === "" && (await isIgnoredByOuterRepository(folder)));
  const location = isPlain ? [`--git-dir=${emptyRepository(standIn)}`, "--work-tree=."] : [];
  // Each entry is a letter for its state, a space, and the path.
  const entries = splitNul(isPlain ? await git(folder, [...location, ...LIST]) : listed.stdout);
  return {
    paths: entries.map((entry) => entry.slice(2)),
    sparse: new Set(entries.flatMap((entry) => (entry.startsWith("S") ? entry.slice(2) : []))),
    attributes: async (paths, names) => {
      const input = paths.map((path) => `${path}\0`).join("");
      return parseAttributes(await git(folder, [...location, "check-attr", "-z", "--stdin", ...names], input));
    },
  };
}

async function isIgnoredByOuterRepository(folder: GitFolder): Promise<boolean> {
  const prefix = await askGit(folder, ["rev-parse", "--show-prefix"]);
  return prefix !== "" && (await askGit(folder, ["check-ignore", "--quiet", "."])) !== undefined;
}

/** Written directly, because two `git init` calls on one path trip over each other. */
function emptyRepository(path: string): string {
  if (existsSync(join(path, "HEAD"))) return path;
  for (const folder of ["objects", "refs"]) mkdirSync(join(path, folder), { recursive: true });
  writeFileAtomic.sync(join(path, "HEAD"), "ref: refs/heads/main\n");
  return path;
}

function parseAttributes(output: string): Map<string, Record<string, string>> {
  const byPath = new Map<string, Record<string, string>>();
  const fields = splitNul(output);
  for (let at = 0; at < fields.length; at += 3) {
    const [path = "", name = "", value = ""] = fields.slice(at, at + 3);
    if (value !== "unspecified") byPath.set(path, { ...byPath.get(path), [name]: value });
  }
  return byPath;
}
