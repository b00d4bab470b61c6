// Finds a workspace's folder from its slug or from a task id. The manifests stay the authority:
// a workspace that was moved or copied from elsewhere is entered here when first opened by path.
import type { Host } from "../base/index.ts";
import { homeOf } from "./home.ts";
import { hasManifest } from "./manifest.ts";

export interface Registration {
  slug: string;
  taskPrefix: string;
  root: string;
}

export function registrations(host: Host): Registration[] {
  return homeOf(host).all<Registration>("SELECT slug, task_prefix AS taskPrefix, root FROM workspaces ORDER BY slug");
}

/** False when another workspace that still exists has the slug or the prefix. */
export function register(host: Host, entry: Registration): boolean {
  const { slug, taskPrefix, root } = entry;
  const rivals = (): Registration[] =>
    registrations(host).filter((other) => other.slug === slug || other.taskPrefix === taskPrefix);
  if (rivals().some((other) => other.root === root && other.slug === slug && other.taskPrefix === taskPrefix))
    return true;
  return homeOf(host).transaction(() => {
    if (rivals().some((other) => other.root !== root && hasManifest(other.root))) return false;
    homeOf(host).run("INSERT OR REPLACE INTO workspaces VALUES (?, ?, ?)", slug, taskPrefix, root);
    return true;
  });
}

export function unregister(host: Host, root: string): void {
  homeOf(host).run("DELETE FROM workspaces WHERE root = ?", root);
}

/** The slug's first word, numbered if it is taken: "auth-rewrite" gives task ids such as auth-4. */
export function freeTaskPrefix(host: Host, slug: string): string {
  const taken = new Set(registrations(host).map(({ taskPrefix }) => taskPrefix));
  const word = [...(slug.split("-")[0] ?? slug)].slice(0, 12).join("");
  let prefix = word;
  for (let number = 2; taken.has(prefix); number++) prefix = `${word}${number}`;
  return prefix;
}
