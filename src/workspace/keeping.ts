// Bringing a .auwai into git's folder: a new one, one that was restored or stored in the checkout, or one whose link
// was moved. Each step is a rename, and the next command carries on after a crash.
import { existsSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { gitAgreesNow, linkText } from "../base/git/index.ts";
import {
  AuwaiError,
  canonical,
  copyWhole,
  digestFile,
  type Host,
  isFolder,
  isInside,
  isLocked,
  isWritable,
  makeIgnoredFolder,
  messageOf,
  moveWhole,
  removeWhole,
  statsOf,
  systemCode,
  withLockNow,
} from "../base/index.ts";
import { type KeptFolder, keptFolderOf, openKeptFolder, placeToKeep } from "./kept-folder.ts";
import { canUseStateFolder, tracksStateFolder } from "./own-folder.ts";
import { registrations } from "./registry.ts";
import { stateFolder } from "./repo.ts";

const DISPOSABLE = /^(?:\.gitignore|index\.(?:sqlite|lock).*|listing\.json.*|empty\.git|locks)$/;
const LOGS = ["-wal", "-shm"];

/** Undefined when it stays where it is: outside a checkout, where it cannot be moved, or while an agent uses it. */
export function keepStateFolder(host: Host, root: string): KeptFolder | undefined {
  followMovedLink(host, root);
  const kept = openKeptFolder(host, root);
  if (kept && !statsOf(kept.link)?.isDirectory()) return kept;
  const place = placeToMoveTo(host, root);
  if (!place) return kept;
  return withMoveLock(place, () => {
    // A command that makes an index may put a new folder in the link's way.
    for (let tries = 0; tries < 3 && mayMove(host, root, place); tries++) {
      if (!attemptMove(host, place.link, () => moveIn(host, place))) break;
      openKeptFolder(host, root);
    }
    return openKeptFolder(host, root);
  });
}

/** Undefined where `git clean` is no danger, or Auwai may not write to git's folder. */
export function placeToMoveTo(host: Host, root: string): KeptFolder | undefined {
  const place = placeToKeep(root);
  // A checkout that holds Auwai's home, as one of dotfiles does, gains nothing from moving a part of that.
  if (!place || (isInside(canonical(host.home), root) && !isInside(canonical(host.home), place.checkout.top)))
    return undefined;
  const { top, gitDir } = place.checkout;
  const isAllowed = isWritable(gitDir) && isWritable(root) && !tracksStateFolder({ path: root, env: host.env });
  return isAllowed && gitAgreesNow({ path: top, env: host.env }, ["rev-parse", "--git-dir"]) ? place : undefined;
}

export function withMoveLock<T>({ checkout }: KeptFolder, work: () => T): T {
  return withLockNow(join(checkout.gitDir, "auwai-move.lock"), work);
}

/** A supervisor and its agent hold paths, which must not change under them. */
export function isInUse(folder: string): boolean {
  return [join(folder, "locks"), join(folder, "workspace/locks")].some(
    (locks) =>
      isFolder(locks) &&
      readdirSync(locks, { withFileTypes: true }).some((entry) => entry.isFile() && isLocked(join(locks, entry.name))),
  );
}

/** False when it failed. The files then stay in use where they are. */
export function attemptMove(host: Host, folder: string, move: () => void): boolean {
  try {
    move();
    return true;
  } catch (error) {
    const code = systemCode(error);
    if (code === undefined && !(error instanceof AuwaiError)) throw error;
    // A mount point, or a file system without links. Neither will pass, and doctor names both.
    if (!/^E(?:BUSY|PERM|NOTSUP|NOSYS)$/.test(code ?? ""))
      host.warn(`${folder} could not be moved out of the reach of git clean: ${messageOf(error)}`);
    return false;
  }
}

function mayMove(host: Host, root: string, { link, path, checkout }: KeptFolder): boolean {
  if (!statsOf(link)) return !statsOf(path);
  if (!canUseStateFolder({ path: root, env: host.env }) || isInUse(link) || isInUse(path)) return false;
  // An open database follows a rename, but not a copy to another disk.
  return statSync(link).dev === statSync(checkout.gitDir).dev || !hasOpenDatabase(link);
}

function hasOpenDatabase(folder: string): boolean {
  return [folder, join(folder, "workspace")].some(
    (each) => isFolder(each) && readdirSync(each).some((name) => name.endsWith("-shm") && !DISPOSABLE.test(name)),
  );
}

function moveIn(host: Host, { link, path }: KeptFolder): void {
  if (!statsOf(path)) {
    makeIgnoredFolder(link);
    // Where no link can be made, this fails before anything has moved.
    const trial = join(link, "trial");
    rmSync(trial, { force: true });
    symlinkSync(".", trial);
    rmSync(trial);
    moveWhole(link, path);
    return;
  }
  const aside = `${path}.replaced-${new Date().toISOString().replace(/\W/g, "")}`;
  merge(link, path, aside);
  removeWhole(link);
  if (existsSync(aside))
    host.warn(`the files in ${link} have replaced those that Auwai kept, which are now in ${aside}`);
}

/** As if the files had been copied through the link, except that what they replace goes to `aside`. */
function merge(from: string, into: string, aside: string): void {
  // A database comes before its logs, so the logs that it sets aside are never its own.
  const names = readdirSync(from).sort();
  for (const name of names.filter((each) => !DISPOSABLE.test(each))) {
    const [theirs, ours] = [join(from, name), join(into, name)];
    const isPlainFolder = (path: string): boolean => !!statsOf(path)?.isDirectory() && !existsSync(join(path, ".git"));
    if (isPlainFolder(theirs) && isPlainFolder(ours)) merge(theirs, ours, join(aside, name));
    else if (!isSameFile(theirs, ours)) {
      const logs = name.endsWith(".sqlite") ? LOGS : [];
      for (const suffix of [...logs, ""]) {
        if (linkText(ours + suffix) !== undefined) rmSync(ours + suffix);
        else if (statsOf(ours + suffix)) moveWhole(ours + suffix, join(aside, name + suffix));
      }
      moveWhole(theirs, ours);
    }
  }
}

function isSameFile(one: string, other: string): boolean {
  const isWhole = (path: string): boolean => !!statsOf(path)?.isFile() && !statsOf(`${path}-wal`);
  return isWhole(one) && isWhole(other) && digestFile(one) === digestFile(other);
}

/** A folder that was moved or copied has taken only the link along. Its files follow it. */
export function followMovedLink(host: Host, root: string): void {
  const link = stateFolder({ path: root });
  const text = linkText(link);
  const place = text === undefined ? undefined : placeToKeep(root);
  if (text === undefined || (place && statsOf(place.path))) return;
  // Its own kept folder was deleted, and another checkout's with the same name must not take that place.
  if (text === place?.text && registrations(host).some((each) => each.root === root)) return;
  const origin = originOf(host, root, text);
  if (!origin || tracksStateFolder({ path: root, env: host.env })) return;
  withLockNow(join(host.home, "locks", "moved-link"), () => {
    if (linkText(link) !== text || (place && statsOf(place.path))) return;
    if (!place) rmSync(link);
    (origin.isMoved ? moveWhole : copyWhole)(origin.path, place?.path ?? link);
  });
}

/** The kept folder that a link with this text led to where it was made. */
function originOf(host: Host, root: string, text: string): { path: string; isMoved: boolean } | undefined {
  const path = canonical(resolve(root, text));
  const isKept = isFolder(path) && basename(dirname(path)) === "auwai" && existsSync(join(path, "../../HEAD"));
  const second = (link: string): number => Math.floor((statsOf(link)?.mtimeMs ?? Number.POSITIVE_INFINITY) / 1000);
  // A link that is younger than this one was put back after the move.
  const isMoved = (kept: KeptFolder): boolean => second(kept.link) > second(stateFolder({ path: root }));
  const candidates = registrations(host)
    .flatMap((each) => keptFolderOf(each.root) ?? [])
    // The link at the top of every checkout has the same text, and so tells nothing.
    .filter((kept) => basename(kept.path) !== "top" && (isKept ? kept.path === path : kept.text === text));
  const [only, ...others] = candidates.length > 1 ? candidates.filter(isMoved) : candidates;
  if (only && others.length === 0) return { path: only.path, isMoved: isMoved(only) };
  return isKept ? { path, isMoved: false } : undefined;
}
