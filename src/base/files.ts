import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { AuwaiError } from "./errors.ts";

/** UTF-8, unless a byte order mark says otherwise. Invalid bytes become U+FFFD. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

export function readText(path: string): string {
  return decode(readFileSync(path));
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** True for `folder` itself too. Both paths are absolute. */
export function isInside(folder: string, path: string): boolean {
  return relative(folder, path).split(sep)[0] !== "..";
}

/** Resolves links in as much of an absolute path as exists. */
export function canonical(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(canonical(dirname(path)), basename(path));
}

/** The folder itself, then each one above it. */
export function* ancestors(folder: string): Generator<string> {
  yield folder;
  if (dirname(folder) !== folder) yield* ancestors(dirname(folder));
}

/** Makes a folder that never shows in `git status`. */
export function makeIgnoredFolder(path: string): void {
  // A repository can commit a link under this name, which would send our writes elsewhere.
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new AuwaiError("refused", `${path} is not a plain folder`, "move it aside; Auwai keeps its own files there");
  }
  const marker = join(path, ".gitignore");
  if (lstatSync(marker, { throwIfNoEntry: false })) return;
  mkdirSync(path, { recursive: true });
  writeFileSync(marker, "*\n");
}
