import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const manifest = createRequire(import.meta.url).resolve("auwai/package.json");

/** The path of a file that ships with Auwai, the same from the bundle and from the source. */
export function packageFile(path: string): string {
  return join(dirname(manifest), path);
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(manifest, "utf8")).version;
}
