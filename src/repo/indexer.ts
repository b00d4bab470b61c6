// Keeps a repository's index current. Every command that reads source comes through here first.
import { rmSync, type Stats } from "node:fs";
import { join, relative } from "node:path";
import ignore from "ignore";
import { AuwaiError } from "../base/errors.ts";
import { isInside, makeIgnoredFolder, readText } from "../base/files.ts";
import type { Host } from "../base/host.ts";
import { withLock } from "../base/lock.ts";
import { findSecrets, maskSpan } from "../base/secrets.ts";
import { type Database, isDamaged } from "../base/sqlite.ts";
import { printable, shorten } from "../base/text.ts";
import { type FileListing, listFiles } from "../git/files.ts";
import { cutFile, headingOf } from "./chunker.ts";
import * as store from "./index-store.ts";
import { guessKind } from "./kinds.ts";
import { type Repo, STATE_FOLDER, stateFolder } from "./repo.ts";
import { type Loaded, loadSource, statOf } from "./source.ts";
import { termText } from "./terms.ts";

/** An index that matched its repository's files when it was opened. */
export interface RepoIndex {
  repo: Repo;
  db: Database;
  listing: FileListing;
}

const IGNORE_FILE = ".auwaiignore";
/** Opens the stamp of a file that is skipped whatever it holds. The reason follows. */
const SKIPPED = "skipped: ";
/** A stamp that matches nothing, so the file is compared by content next time. */
const UNTRUSTED = "";
/** Coarse file times can hide a second write made this soon after the first. */
const CLOCK_MARGIN_MS = 2000;
const FILES_PER_TRANSACTION = 400;
const MAX_HEADING_LENGTH = 100;

export async function openIndex(host: Host, repo: Repo): Promise<RepoIndex> {
  const folder = stateFolder(repo);
  makeIgnoredFolder(folder);
  const listing = await listFiles(repo, join(folder, "empty.git"));
  const stamps = stampFiles(repo, listing);
  const path = join(folder, "index.sqlite");
  const discard = (): void => {
    for (const suffix of ["-wal", "-shm", ""]) rmSync(path + suffix, { force: true });
  };
  const update = (): Database | undefined => {
    const db = host.databases.open(path, store.INDEX_TABLES, discard);
    if (!store.hasCurrentLayout(db)) return undefined;
    updateIndex(host, repo, db, stamps);
    return db;
  };
  const db = await withLock(join(folder, "index.lock"), () => {
    try {
      const current = update();
      if (current) return current;
    } catch (error) {
      if (!isDamaged(error) && !(error instanceof AuwaiError && error.code === "newer_format")) throw error;
    }
    host.databases.close(path);
    discard();
    return update() as Database;
  });
  return { repo, db, listing };
}

/** The file set, each path with a stamp that changes whenever the file does. Only a deleted file drops out of it. */
function stampFiles(repo: Repo, { paths, sparse }: FileListing): Map<string, string> {
  const outputs = repo.outputFolders
    .filter((folder) => folder !== repo.path && isInside(repo.path, folder))
    .map((folder) => `${relative(repo.path, folder)}/`);
  const rules = ignoreRules(repo);
  const stampFor = (path: string): string | undefined => {
    const stats = statOf(repo.path, path);
    if (stats === "gone") {
      if (sparse.has(path)) return `${SKIPPED}not checked out`;
      return path.includes("\uFFFD") ? `${SKIPPED}name is not UTF-8` : undefined;
    }
    if (outputs.some((prefix) => path.startsWith(prefix))) return `${SKIPPED}in the target folder`;
    if (rules?.ignores(path)) return SKIPPED + IGNORE_FILE;
    return stats === "unreachable" ? UNTRUSTED : stampOf(stats);
  };

  const stamps = new Map<string, string>();
  for (const path of paths) {
    const stamp = `/${path}`.includes(`/${STATE_FOLDER}/`) ? undefined : stampFor(path);
    if (stamp !== undefined) stamps.set(path, stamp);
  }
  return stamps;
}

function ignoreRules(repo: Repo): ReturnType<typeof ignore> | undefined {
  const stats = statOf(repo.path, IGNORE_FILE);
  if (typeof stats === "string" || !stats.isFile()) return undefined;
  const lines = readText(join(repo.path, IGNORE_FILE)).split(/[\r\n]+/);
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(lines);
}

function stampOf({ size, ino, mtimeMs, ctimeMs }: Stats): string {
  return Date.now() - ctimeMs < CLOCK_MARGIN_MS ? UNTRUSTED : `${size} ${ino} ${mtimeMs} ${ctimeMs}`;
}

/** One streaming pass over what changed. Each batch commits, so an interrupted build carries on where it stopped. */
function updateIndex(host: Host, repo: Repo, db: Database, stamps: ReadonlyMap<string, string>): void {
  const known = store.readStamps(db);
  const removed = [...known.keys()].filter((path) => !stamps.has(path));
  const suspects = [...stamps].filter(([path, stamp]) => stamp === UNTRUSTED || known.get(path) !== stamp);

  if (removed.length > 0) {
    db.transaction(() => {
      for (const path of removed) store.removeFile(db, path);
      store.startGeneration(db);
    });
  }
  for (let first = 0; first < suspects.length; first += FILES_PER_TRANSACTION) {
    db.transaction(() => {
      store.startGeneration(db);
      suspects.slice(first, first + FILES_PER_TRANSACTION).forEach(([path, stamp], index) => {
        const loaded = stamp.startsWith(SKIPPED)
          ? { skipped: stamp.slice(SKIPPED.length) }
          : loadSource(repo.path, path);
        if (isUnchanged(store.findFile(db, path), loaded)) store.restamp(db, path, stamp);
        else store.writeFile(db, describeFile(path, stamp, loaded));
        host.progress({ label: `Indexing ${repo.name}`, done: first + index + 1, total: suspects.length });
      });
    });
  }
}

function isUnchanged(indexed: store.IndexedFile | undefined, loaded: Loaded): boolean {
  if ("skipped" in loaded) return indexed?.skipped === loaded.skipped;
  return indexed?.hash === loaded.hash && indexed.notice === loaded.notice;
}

function describeFile(path: string, stamp: string, loaded: Loaded): store.FileEntry {
  if ("skipped" in loaded) {
    return { path, stamp, skipped: loaded.skipped, hash: null, kind: "source", notice: null, secrets: [], chunks: [] };
  }
  const { text, hash, notice } = loaded;
  const secrets = findSecrets(text, path);
  const pathTerms = termText(path);
  const chunks = cutFile(path, text).map((cut) => {
    const masked = maskSpan(text, [cut.start, cut.end], secrets);
    const heading = printable(shorten(headingOf(masked), MAX_HEADING_LENGTH));
    return { ...cut, heading, terms: pathTerms + termText(masked) };
  });
  return { path, stamp, skipped: null, hash, kind: guessKind(path, text), notice, secrets, chunks };
}
