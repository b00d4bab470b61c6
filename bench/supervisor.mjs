// Measures a supervisor's peak memory while its agent prints a gigabyte. It needs Linux, and a gigabyte of disk.
// Usage: npm run build && node bench/supervisor.mjs [SHAPE...]. The exit status is 1 if the target is missed.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createAuwai } from "../dist/index.js";

const TARGET_MB = 80;
const SHAPES = {
  command: ["lines", "one-line", "stderr"],
  acp: ["small-messages", "large-messages", "huge-messages", "open-calls", "lines", "one-line", "stderr"],
};

/** The kernel's own high-water mark, until the process has gone. */
async function peakOf(pid) {
  for (let peak = 0; ; await sleep(5)) {
    try {
      peak = Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
    } catch {
      return peak;
    }
  }
}

async function measure(runtime, shape) {
  const root = mkdtempSync(join(tmpdir(), "auwai-bench-"));
  const agent = join(import.meta.dirname, "flooding-agent.mjs");
  const env = { PATH: process.env.PATH, HOME: root, AUWAI_HOME: join(root, "home"), AGENT: agent };
  const { call } = createAuwai({ cwd: root, env });
  try {
    mkdirSync(join(root, "folder"));
    await call("persona.create", { name: "loud", runtime, command: `node "$AGENT" ${runtime} ${shape}` });
    await call("workspace.create", { name: "bench", repo: ["folder"], persona: "loud", worktrees: false });
    const began = performance.now();
    const { id, session } = await call("task.start", { id: (await call("task.create", { title: "Print" })).id });
    const peak = await peakOf(session.supervisorPid);
    const seconds = (performance.now() - began) / 1000;
    const { outcome } = (await call("task.show", { id })).lastAttempt;
    console.log(`${runtime} ${shape}: ${peak.toFixed(0)} MB, ${seconds.toFixed(1)} s, ends in ${outcome}`);
    if (peak >= TARGET_MB) process.exitCode = 1;
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

const wanted = process.argv.slice(2);
for (const [runtime, shapes] of Object.entries(SHAPES)) {
  for (const shape of shapes) if (wanted.length === 0 || wanted.includes(shape)) await measure(runtime, shape);
}
