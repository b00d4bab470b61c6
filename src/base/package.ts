import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);
const root = dirname(require.resolve("auwai/package.json"));

/** The path of a file that ships with Auwai, the same from the bundle and from the source. */
export function packageFile(path: string): string {
  return join(root, path);
}

export function packageVersion(): string {
  return require("auwai/package.json").version;
}
