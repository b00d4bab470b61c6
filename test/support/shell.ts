import { spawn } from "node:child_process";
import { chmodSync } from "node:fs";
import { expect } from "vitest";
import { CLI, finished, type Sandbox } from "./sandbox.ts";

/** Types lines into a shell in which `auwai` is the built program. Each must succeed; its output is returned. */
export function shellIn(box: Sandbox) {
  chmodSync(box.write("bin/auwai", `#!/bin/sh\nexec node "${CLI}" "$@"\n`), 0o755);
  return async (line: string) => {
    const { status, stdout, stderr } = await finished(spawn("sh", ["-ec", line], { cwd: box.root, env: box.env }));
    expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  };
}
