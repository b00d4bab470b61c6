// What lies in a folder of checkouts, outside all of them.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { filesAt, fingerprint, isFolder, statsOf } from "../base/files.ts";
import { digest } from "../base/text.ts";
import { looksInstalled } from "./dependency-folders.ts";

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
