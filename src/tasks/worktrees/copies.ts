// Knowing a file that was copied from the user's checkout, also after it was moved or copied again.
import { join } from "node:path";
import { digestFile, statsOf } from "../../base/index.ts";
import type { Copy, Worktree } from "./worktree-store.ts";

function sizeOf(path: string): number {
  const stats = statsOf(path);
  return stats?.isFile() ? stats.size : 0;
}

/** Empty files and links are known by their path alone, since all empty files are alike. */
export function describeCopy(checkout: string, path: string): Copy {
  const size = sizeOf(join(checkout, path));
  return { path, size, digest: size > 0 ? digestFile(join(checkout, path)) : null };
}

/** Gives the path of the copy that a file is, or whose content it has. */
export function copiesIn({ path: top, copies }: Worktree): (path: string) => string | undefined {
  const paths = new Set(copies.map(({ path }) => path));
  const sizes = new Set(copies.flatMap(({ size }) => (size > 0 ? size : [])));
  const byDigest = new Map(copies.map(({ digest, path }) => [digest, path]));
  return (path) => {
    if (paths.has(path)) return path;
    const file = join(top, path);
    return sizes.size > 0 && sizes.has(sizeOf(file)) ? byDigest.get(digestFile(file)) : undefined;
  };
}
