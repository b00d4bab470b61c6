// What a task's repositories tell coding agents. A vendor's program looks for one file name, and only where it starts.
import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { PROFILES, type ProfileName } from "../../agents/runtimes/index.ts";
import { isTracked, prefixInCheckout } from "../../base/git/index.ts";
import {
  ancestors,
  canonical,
  characterBoundary,
  decode,
  displayPath,
  formatNumber,
  groupBy,
  indent,
  isFolder,
  isInside,
  maskSecrets,
  someOf,
  systemCode,
} from "../../base/index.ts";
import type { Task } from "../../tasks/graph/index.ts";
import { isPresent, reposOf, startSubfolder, worktreesOf } from "../../tasks/worktrees/index.ts";
import type { Member, Workspace } from "../../workspace/index.ts";

const FILE_NAME = /^(?:agents|claude|gemini)\.md$/i;
/** In characters, for all of the files together. */
const MAX_LENGTH = 80_000;
/** Enough for that many characters in any encoding. */
const MAX_BYTES = 4 * MAX_LENGTH + 4;
const NAMED_COPIES = 50;

interface InstructionFile {
  /** As `repo:path`. */
  place: string;
  path: string;
  text: string;
  /** False for one that only the user's checkout has. */
  isAtHand: boolean;
}

/** `profile` is the vendor whose program will run, if that is known. */
export function instructionsSection(
  workspace: Workspace,
  task: Task,
  profile: ProfileName | undefined,
): string | false {
  const repos = reposOf(workspace, task);
  const worktrees = worktreesOf(workspace, task).filter(isPresent);
  const subfolder = repos.length === 1 ? startSubfolder(workspace, repos) : "";
  const files = repos.flatMap((repo) =>
    filesOf(repo, subfolder, worktrees.find((each) => each.repo === repo.name)?.path),
  );
  const loaded = profile && repos.length === 1 ? loadedBy(profile, files) : [];
  const copies = [...groupBy(files, ({ text }) => text)].filter(
    ([, same]) => !same.some((file) => loaded.includes(file)),
  );
  if (copies.length === 0) return false;

  const room = roomForEach(copies.map(([text]) => text.length));
  const entries = copies.map(([text, same]) => {
    const places = same.map(({ place }) => displayPath(place));
    const shown = text.slice(0, characterBoundary(text, room));
    const cut = `[Cut after ${formatNumber(shown.length)} characters. Read the rest in ${places[0]}.]`;
    return [`### ${someOf(places, NAMED_COPIES)}`, indent(shown, "> "), ...(shown === text ? [] : [cut])].join("\n");
  });
  const opening =
    "## The repositories' instructions for agents\nFollow each in its own repository. Subfolders may hold more files of these names.";
  return [opening, ...entries].join("\n\n");
}

/** From the top of the checkout down to where work starts. A file that git does not track is in no new worktree. */
function filesOf(repo: Member, subfolder: string, worktree: string | undefined): InstructionFile[] {
  const prefix = prefixInCheckout(repo.path);
  const checkout = join(repo.path, relative(prefix || ".", "."));
  const folders = [...ancestors(join(prefix, subfolder, "."))].reverse();
  return folders.flatMap((folder) => {
    const read = (top: string, name: string): InstructionFile[] => {
      const path = join(top, folder, name);
      const text = textOf(top, path);
      const place = `${repo.name}:${relative(prefix || ".", join(folder, name))}`;
      return text ? [{ place, path, text, isAtHand: top === (worktree ?? checkout) }] : [];
    };
    const own = namesIn(join(worktree ?? checkout, folder));
    const personal = (worktree ? namesIn(join(checkout, folder)) : []).filter(
      (name) => !own.includes(name) && !isTracked({ path: checkout, env: repo.env }, join(folder, name)),
    );
    return [
      ...own.flatMap((name) => read(worktree ?? checkout, name)),
      ...personal.flatMap((name) => read(checkout, name)),
    ];
  });
}

function namesIn(folder: string): string[] {
  return isFolder(folder)
    ? readdirSync(folder)
        .filter((name) => FILE_NAME.test(name))
        .sort()
    : [];
}

/** Undefined for what is no text file, and for a link that leaves the checkout's files: it may lead to any secret. */
function textOf(top: string, path: string): string | undefined {
  const real = canonical(path);
  if (!isInside(canonical(top), real) || /(?:^|\/)\.(?:git|env[^/]*)(?:\/|$)/i.test(relative(canonical(top), real)))
    return undefined;
  try {
    if (!statSync(real).isFile()) return undefined;
    const text = decode(startOf(real));
    return text.includes("\0") ? undefined : maskSecrets(text.replace(/\r\n?/g, "\n").trim());
  } catch (error) {
    if (!/^E(?:NOENT|LOOP|NOTDIR)$/.test(systemCode(error) ?? "")) throw error;
    return undefined;
  }
}

function startOf(path: string): Uint8Array {
  const [bytes, file] = [Buffer.allocUnsafe(MAX_BYTES), openSync(path, "r")];
  try {
    return bytes.subarray(0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

/** Those that the vendor's program reads by itself, with those that they import by a line such as `@AGENTS.md`. */
function loadedBy(profile: ProfileName, files: readonly InstructionFile[]): InstructionFile[] {
  const { names, followsImports } = PROFILES[profile].instructionFiles;
  const atHand = files.filter(({ isAtHand }) => isAtHand);
  const [own = []] = names
    .map((name) => atHand.filter(({ path }) => basename(path) === name))
    .filter((found) => found.length > 0);
  const imports = (followsImports ? own : []).flatMap(({ path, text }) =>
    [...text.matchAll(/^@(\S+)$/gm)].map(([, name = ""]) => join(path, "..", name)),
  );
  return [...own, ...atHand.filter(({ path }) => imports.includes(path))];
}

/** Short files are given whole, and the others share what is left. */
function roomForEach(lengths: readonly number[]): number {
  let left = MAX_LENGTH;
  for (const [at, length] of [...lengths].sort((one, other) => one - other).entries()) {
    const share = Math.floor(left / (lengths.length - at));
    if (length > share) return share;
    left -= length;
  }
  return MAX_LENGTH;
}
