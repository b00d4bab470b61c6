// Where a workspace's worktrees are. Build tools fail on a path with a space or a dot folder, and in a checkout
// `git clean -ffx` would delete them. So a folder with a plain path stands in for the default target, and for any
// target in the workspace's checkout. The target holds links to it.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import * as z from "zod";
import { isTracked, linkText, putLink } from "../base/git/index.ts";
import {
  canonical,
  createHost,
  type DocumentFormat,
  type Host,
  isFolder,
  isInside,
  moveWhole,
  path,
  readDocument,
  removeWhole,
  statsOf,
  systemCode,
  userFolder,
  withLockNow,
  writeDocument,
} from "../base/index.ts";
import { attemptMove, isInUse, withMoveLock } from "./keeping.ts";
import { type KeptFolder, realPath } from "./kept-folder.ts";
import { workspaceFolder } from "./manifest.ts";
import { STATE_FOLDER } from "./repo.ts";

interface Target {
  /** It stands in for the target folder. */
  folder: string;
  /** Of the workspace that it serves, so that a copy of that workspace does not share it. */
  root: string;
}

interface Subject {
  host: Host;
  root: string;
  folder: string;
  target: string;
  worktrees: string;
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

function readRecord(root: string): Target | undefined {
  return readDocument(recordPath(root), FORMAT);
}

function isCurrent(record: Target | undefined, root: string): record is Target {
  return record?.root === root && isFolder(record.folder);
}

/** The default target of a workspace that is not kept in git's folder. */
function isDefaultOutside({ root, folder, target }: Pick<Subject, "root" | "folder" | "target">): boolean {
  return target === join(root, STATE_FOLDER, "target") && dirname(folder) === dirname(target);
}

/** Where new worktrees go, as far as that is chosen. This changes nothing. */
export function worktreesFolderOf(
  workspace: Pick<Subject, "root" | "folder" | "target">,
  kept: KeptFolder | undefined,
): string {
  const { root, target } = workspace;
  const hasMovedOut =
    kept && isInside(kept.checkout.top, target) && !statsOf(partOf(kept, target, "worktrees"))?.isDirectory();
  const record = hasMovedOut || isDefaultOutside(workspace) ? readRecord(root) : undefined;
  return record ? join(record.folder, "worktrees") : realPath(kept, join(target, "worktrees"));
}

/** As `worktreesFolderOf`, for the first worktree too: a workspace that is only read gets no such folder. */
export function chooseWorktreesFolder(workspace: Subject): string {
  const isUsersLink = (): boolean =>
    linkText(join(workspace.target, "worktrees")) !== undefined && isFolder(workspace.worktrees);
  if (isDefaultOutside(workspace) && (readRecord(workspace.root) || !isUsersLink()))
    workspace.worktrees = join(keepStandIn(workspace), "worktrees");
  return workspace.worktrees;
}

/** Follows a workspace that was moved or copied, moves worktrees out of its checkout, and puts the links back. */
export function keepWorktrees(workspace: Subject, kept: KeptFolder | undefined): void {
  const { host, root, target } = workspace;
  if (kept && isInside(kept.checkout.top, target)) keepOutOfCheckout(workspace, kept);
  else if (isDefaultOutside(workspace) && readRecord(root)) attemptMove(host, target, () => keepStandIn(workspace));
}

/** Where the target has a `worktrees` folder of its own, each task that is elsewhere gets a link in that. */
export function linkFromTarget({ target, worktrees }: Subject, taskFolder: string): void {
  const own = join(target, "worktrees");
  if (dirname(taskFolder) !== worktrees || !statsOf(own)?.isDirectory() || canonical(own) === worktrees) return;
  for (const link of readdirSync(own).map((name) => join(own, name)))
    if (linkText(link) !== undefined && !existsSync(link)) rmSync(link, { force: true });
  putPlainLink(join(own, basename(taskFolder)), taskFolder);
}

function keepStandIn(workspace: Subject): string {
  const { root, target } = workspace;
  const last = readRecord(root);
  const { folder } = isCurrent(last, root)
    ? last
    : withLockNow(join(workspace.folder, "locks", "target"), () => recordStandIn(workspace, () => true));
  for (const part of PARTS) if (existsSync(join(folder, part))) putPlainLink(join(target, part), join(folder, part));
  return folder;
}

/** The link is for people and their scripts, so one that cannot be made stops nothing. */
function putPlainLink(link: string, text: string): void {
  const found = linkText(link);
  if (found === text || (found === undefined && statsOf(link))) return;
  try {
    rmSync(link, { force: true });
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(text, link);
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
  }
}

function partOf(kept: KeptFolder, target: string, part: string): string {
  return join(realPath(kept, target), part);
}

function keepOutOfCheckout(workspace: Subject, kept: KeptFolder): void {
  const { host, root, target } = workspace;
  const isHere = (part: string): boolean => statsOf(partOf(kept, target, part))?.isDirectory() === true;
  let record = readRecord(root);
  if (PARTS.some(isHere) || !isCurrent(record, root)) {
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
  const { host, target } = workspace;
  const top = { path: kept.checkout.top, env: host.env };
  const movable = isInUse(kept.path)
    ? []
    : present.filter((part) => !isTracked(top, relative(top.path, partOf(kept, target, part))));
  const record = recordStandIn(workspace, (folder) => movable.every((part) => isBare(join(folder, part))));
  for (const part of movable) {
    removeWhole(join(record.folder, part));
    moveWhole(partOf(kept, target, part), join(record.folder, part));
  }
  return record;
}

/** Keeps the recorded folder if it can, or else makes a new one. The caller holds a lock. */
function recordStandIn({ host, root, manifest }: Subject, isFree: (folder: string) => boolean): Target {
  const last = readRecord(root);
  const named = (name: string): string => join(standInsFolder(host), name);
  const isTaken = (folder: string): boolean =>
    last !== undefined && last.root !== root && readRecord(last.root)?.folder === folder;
  // Auwai's home may have been moved or copied, or be another machine's.
  const candidates = last ? [...(isFolder(last.folder) ? [last.folder] : []), named(basename(last.folder))] : [];
  const folder =
    candidates.find((each) => !isTaken(each) && isFree(each)) ??
    named(`${manifest.slug}-${randomBytes(4).toString("hex")}`);

  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (last?.folder !== folder || last.root !== root) writeDocument(recordPath(root), FORMAT, { folder, root });
  mkdirSync(join(folder, "worktrees"), { recursive: true });
  return { folder, root };
}

/** The default home has a dot folder on Linux and a space on macOS. One that the user has chosen holds everything. */
function standInsFolder({ home, cwd, env }: Host): string {
  const isDefault = home === createHost({ cwd, env: { ...env, AUWAI_HOME: undefined } }).home;
  return canonical(isDefault ? join(userFolder(env), "auwai-tasks") : join(home, "targets"));
}

function isBare(folder: string): boolean {
  return !existsSync(folder) || readdirSync(folder).every((name) => name === ".gitignore" || name === ".git");
}
