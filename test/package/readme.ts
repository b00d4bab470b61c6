import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../support/sandbox.ts";

/** The lines of each of the README's shell blocks, without their comments. */
export function readmeCommands(): string[][] {
  const blocks = readFileSync(join(PROJECT, "README.md"), "utf8").matchAll(/^```sh\n(.*?)\n```$/gms);
  return [...blocks].map(([, block]) => block.split("\n").map((line) => line.replace(/ +# .*/, "")));
}
