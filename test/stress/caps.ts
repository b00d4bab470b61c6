// Runs Auwai with its memory and processor time capped by the kernel. Whatever it starts has the same caps. Needs prlimit.
import { spawn } from "node:child_process";
import { truncateSync } from "node:fs";
import { Readable } from "node:stream";
import { expect } from "vitest";
import { CLI, finished, type Sandbox } from "../support/sandbox.ts";

export function capped(box: Sandbox, args: string[], cpuSeconds = 10) {
  const caps = [`--data=${384 * 2 ** 20}`, `--cpu=${cpuSeconds}`];
  return spawn("prlimit", [...caps, process.execPath, CLI, ...args], { cwd: box.root, env: box.env });
}

export async function cappedJson(box: Sandbox, args: string[]) {
  const { status, stdout, stderr } = await finished(capped(box, [...args, "--json"]));
  expect(status, stdout + stderr).toBe(0);
  return JSON.parse(stdout);
}

export async function expectRefusal(box: Sandbox, args: string[], limit: string, input: Iterable<string> = []) {
  const child = capped(box, [...args, "--json"]);
  Readable.from(input).pipe(child.stdin.on("error", () => {}));
  const { status, stdout, stderr } = await finished(child);
  const label = args.join(" ").slice(0, 80);
  expect.soft(stdout + stderr, label).toContain(limit);
  expect.soft([1, 2], label).toContain(status);
}

/** It takes no room on the disk. */
export function huge(box: Sandbox, path: string) {
  truncateSync(box.write(path, ""), 8 * 2 ** 30);
  return box.path(path);
}
