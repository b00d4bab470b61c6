// Tells the folders that a package manager or a tool fills, and can fill again.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { filesAt, fingerprint, isFolder, statsOf } from "../files.ts";
import { type GitFolder, git, splitNul } from "../git/index.ts";
import { digest } from "../text.ts";
import { roleOf } from "./kinds.ts";

const PACKAGES = new Set(["node_modules", "bower_components", "jspm_packages"]);
const INSTALLER_FILES = [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml", ".bin"];
const VIRTUAL_ENVIRONMENT = "pyvenv.cfg";
const ITS_PARTS = /^(?:bin|lib|lib64|include|share|etc|man|\.lock|\.gitignore|\.DS_Store|CACHEDIR\.TAG|pyvenv\.cfg)$/;
/** What marks the caches of cargo, pytest, mypy, ruff and others. */
const CACHE = "CACHEDIR.TAG";

/** By its name and content alone. `folder` is relative to `top`. */
export function looksInstalled(top: string, folder: string): boolean {
  const has = (name: string): boolean => existsSync(join(top, folder, name));
  // Tests of a module loader have packages that were written by hand.
  if (PACKAGES.has(basename(folder))) return roleOf(`${folder}/`) !== "test" || INSTALLER_FILES.some(has);
  // `python -m venv .` makes one in a folder of source. There only its own parts count.
  if (has(VIRTUAL_ENVIRONMENT)) return readdirSync(join(top, folder)).every((name) => ITS_PARTS.test(name));
  if (
    isFolder(join(top, folder)) &&
    ITS_PARTS.test(basename(folder)) &&
    existsSync(join(top, dirname(folder), VIRTUAL_ENVIRONMENT))
  )
    return true;
  return basename(folder) === "__pycache__" || has(CACHE);
}

/** Gives, for any of `paths`, the dependency folder that it is or lies in. One with tracked files is not such a folder. */
export async function dependencyFoldersOf(
  checkout: GitFolder,
  paths: readonly string[],
): Promise<(path: string) => string | undefined> {
  const answers = new Map<string, string | undefined>([["", undefined]]);
  const outermost = (path: string): string | undefined => {
    if (!answers.has(path)) {
      const above = outermost(path.slice(0, Math.max(0, path.lastIndexOf("/"))));
      answers.set(path, above ?? (looksInstalled(checkout.path, path) ? path : undefined));
    }
    return answers.get(path);
  };
  const find = (path: string): string | undefined => outermost(path.replace(/\/$/, ""));
  const hasAny = paths.some((path) => find(path) !== undefined);
  const tracked = new Set(
    hasAny ? splitNul(await git(checkout, ["ls-tree", "-r", "-d", "-z", "--name-only", "HEAD"])) : [],
  );
  return (path) => {
    const folder = find(path);
    return folder === undefined || tracked.has(folder) ? undefined : folder;
  };
}

// What lies in a folder of checkouts, outside all of them.

const NOBODYS = [".git", ".DS_Store"];

/** Each entry with a fingerprint of all that it holds. A folder ends in a slash, and an empty one is nothing. */
export function entriesBeside(folder: string, checkouts: readonly string[]): Array<[path: string, print: string]> {
  if (!isFolder(folder)) return [];
  const names = readdirSync(folder).filter(
    (name) => !checkouts.includes(name) && !NOBODYS.includes(name) && !looksInstalled(folder, name),
  );
  return names.sort().flatMap((name) => {
    const prints = filesAt(folder, name).map((path) => `${path} ${fingerprint(join(folder, path))}`);
    const path = statsOf(join(folder, name))?.isDirectory() ? `${name}/` : name;
    return prints.length === 0 ? [] : [[path, digest(prints.join("\0"))]];
  });
}
