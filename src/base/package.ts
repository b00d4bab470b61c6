import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The path of a file that ships with Auwai. A built module keeps the place that its source has. */
export function packageFile(path: string): string {
  return join(import.meta.dirname, "../..", path);
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;
}
