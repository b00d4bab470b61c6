// A clone has only the hooks that are among its files. The others are sent when they are to run.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import type { HookFolder } from "../../base/git/index.ts";
import { digest, filesAt, isFolder } from "../../base/index.ts";
import type { DueHooks } from "../../tasks/merge/index.ts";
import type { RemoteClone } from "./remote-clone.ts";

export async function sendHooks(remoteClone: RemoteClone, { repo, hooks }: DueHooks): Promise<HookFolder> {
  const names = isFolder(hooks.path) ? readdirSync(hooks.path).filter((name) => !name.endsWith(".sample")) : [];
  const files = names
    .flatMap((name) => filesAt(hooks.path, name))
    .flatMap((file) => {
      const source = join(hooks.path, file);
      const stats = statSync(source, { throwIfNoEntry: false });
      return stats?.isFile() ? { file, mode: stats.mode & 0o777, base64: readFileSync(source, "base64") } : [];
    });
  const path = posix.join(remoteClone.storeOf(repo.name, repo.commonDir), `hooks-${digest(JSON.stringify(files))}`);
  await remoteClone.remote.link.call("placeHooks", { path, files });
  return { path, relative: hooks.relative };
}
