// The far side's Git LFS content. It is kept in the repository's store, so that it travels once.
import { appendFileSync, existsSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { git, lfsStoreOf, tryGit } from "../../../../base/git/index.ts";
import { readPiece, type Variables } from "../../../../base/index.ts";

interface LfsCalls {
  /** False when Git LFS is not installed. */
  enableLfs(input: { path: string; store: string }): Promise<boolean>;
  /** For each id, the file of its content, and whether that is there. */
  locateLfs(input: { path: string; oids: string[] }): Promise<Array<{ file: string; isPresent: boolean }>>;
  /** Pieces gather in `partial`, and an empty one ends the file. */
  writePiece(input: { file: string; partial: string; base64: string }): Promise<void>;
  readPiece(input: { file: string; offset: number }): Promise<string>;
}

const SETTINGS = {
  "filter.lfs.clean": "git-lfs clean -- %f",
  "filter.lfs.smudge": "git-lfs smudge -- %f",
  "filter.lfs.process": "git-lfs filter-process",
  "filter.lfs.required": "true",
  // What the user's checkout has only as a pointer stays one.
  "lfs.skipDownloadErrors": "true",
};

export function lfsCalls(env: Variables): LfsCalls {
  return {
    async enableLfs({ path, store }) {
      if ((await tryGit({ path, env }, ["lfs", "version"])).status !== 0) return false;
      for (const setting of Object.entries({ ...SETTINGS, "lfs.storage": join(store, "lfs") }))
        await git({ path, env }, ["config", ...setting]);
      return true;
    },
    async locateLfs({ path, oids }) {
      return oids.map(await lfsStoreOf({ path, env })).map((file) => ({ file, isPresent: existsSync(file) }));
    },
    async writePiece({ file, partial, base64 }) {
      mkdirSync(dirname(file), { recursive: true });
      appendFileSync(partial, Buffer.from(base64, "base64"));
      if (base64 === "") renameSync(partial, file);
    },
    readPiece: async ({ file, offset }) => readPiece(file, offset).toString("base64"),
  };
}
