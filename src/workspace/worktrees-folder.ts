// Where a workspace's worktrees are. In a checkout `git clean -ffx` would delete them, and in git's folder many tools
// would take them for git's own files. So those of a workspace in a checkout go under Auwai's home, behind links.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { basename, join, relative } from "node:path";
import * as z from "zod";
import { type DocumentFormat, readDocument, writeDocument } from "../base/documents.ts";
import { canonical, isFolder, isInside, statsOf } from "../base/files.ts";
import type { Host } from "../base/host.ts";
import { moveWhole, removeWhole } from "../base/moving.ts";
import { path } from "../base/schemas.ts";
import { putLink } from "../git/checkouts.ts";
import { isTracked } from "../git/files.ts";
import { type KeptFolder, keptFolderOf, realPath } from "../repo/kept-folder.ts";
import { attemptMove, isInUse, withMoveLock } from "./keeping.ts";
import { workspaceFolder } from "./manifest.ts";

interface Target {
  /** It stands in for the target folder. */
  folder: string;
  /** Of the workspace that it serves, so that a copy of that workspace does not share it. */
  root: string;
}

interface Subject {
  host: Host;
  root: string;
  target: string;
  manifest: { slug: string };
}

/** All that Auwai puts in a target folder. */
const PARTS = ["worktrees", "rescued"];

const FORMAT: DocumentFormat<Target> = {
  version: 1,
  schema: z.strictObject({ folder: path, root: path }),
  hint: "correct the file, or delete it; worktrees that exist stay where they are",
};

function recordPath(root: string): string {
  return join(workspaceFolder(root), "target.json");
}

/** This changes nothing. */
export function worktreesFolderOf(root: string, target: string, kept: KeptFolder | undefined): string {
  const own = kept && isInside(kept.checkout.top, target) ? partOf(kept, target, "worktrees") : undefined;
  const record = own && !statsOf(own)?.isDirectory() ? readDocument(recordPath(root), FORMAT) : undefined;
  return record ? join(record.folder, "worktrees") : realPath(kept, join(target, "worktrees"));
}

function partOf(kept: KeptFolder, target: string, part: string): string {
  return join(realPath(kept, target), part);
}

/** Moves what is still in the target folder, and puts the links back. */
export function keepWorktrees(workspace: Subject, kept: KeptFolder): void {
  const { host, root, target } = workspace;
  if (!isInside(kept.checkout.top, target)) return;
  const isHere = (part: string): boolean => statsOf(partOf(kept, target, part))?.isDirectory() === true;
  let record = readDocument(recordPath(root), FORMAT);
  if (record?.root !== root || !isFolder(record.folder) || PARTS.some(isHere)) {
    attemptMove(host, target, () => {
      record = withMoveLock(kept, () => moveOut(workspace, kept, PARTS.filter(isHere)));
    });
  }
  for (const part of PARTS) {
    const folder = record && join(record.folder, part);
    if (folder && existsSync(folder)) putLink(kept.checkout, host.env, partOf(kept, target, part), folder);
  }
}

function moveOut(workspace: Subject, kept: KeptFolder, present: readonly string[]): Target {
  const { host, root, target, manifest } = workspace;
  const top = { path: kept.checkout.top, env: host.env };
  const movable = isInUse(kept.path)
    ? []
    : present.filter((part) => !isTracked(top, relative(top.path, partOf(kept, target, part))));
  const last = readDocument(recordPath(root), FORMAT);
  const inHome = (name: string): string => join(canonical(host.home), "targets", name);
  // Auwai's home may have moved, or be another machine's.
  const former =
    last && !isOriginals(last, root) && (isFolder(last.folder) ? last.folder : inHome(basename(last.folder)));
  const isFree = (folder: string): boolean => movable.every((part) => isBare(join(folder, part)));
  const folder = former && isFree(former) ? former : inHome(`${manifest.slug}-${randomBytes(4).toString("hex")}`);

  mkdirSync(folder, { recursive: true });
  if (last?.folder !== folder || last.root !== root) writeDocument(recordPath(root), FORMAT, { folder, root });
  for (const part of movable) {
    removeWhole(join(folder, part));
    moveWhole(partOf(kept, target, part), join(folder, part));
  }
  mkdirSync(join(folder, "worktrees"), { recursive: true });
  return { folder, root };
}

/** Whether the record was copied from a workspace that still uses it. */
function isOriginals(record: Target, root: string): boolean {
  if (record.root === root || !keptFolderOf(record.root)) return false;
  return readDocument(recordPath(record.root), FORMAT)?.folder === record.folder;
}

function isBare(folder: string): boolean {
  return !existsSync(folder) || readdirSync(folder).every((name) => name === ".gitignore");
}
