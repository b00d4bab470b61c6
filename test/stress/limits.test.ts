// Input past each limit, given to a process whose memory and processor time the kernel caps. Needs prlimit.
import { spawn } from "node:child_process";
import { truncateSync } from "node:fs";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { fixture } from "../formats/fixtures.ts";
import { CLI, finished, Sandbox } from "../support/sandbox.ts";
import { listenTo } from "../support/server.ts";
import { TaskSandbox } from "../support/tasks.ts";

const CAPS = [`--data=${384 * 2 ** 20}`, "--cpu=10"];
const [HEADER] = String(fixture("export.jsonl")).split("\n");

function capped(box: Sandbox, args: string[]) {
  return spawn("prlimit", [...CAPS, process.execPath, CLI, ...args], { cwd: box.root, env: box.env });
}

function* endless(opening: string, repeated: string) {
  yield opening;
  const piece = repeated.repeat(65_536 / repeated.length);
  for (;;) yield piece;
}

async function expectRefusal(box: Sandbox, args: string[], limit: string, input: Iterable<string> = []) {
  const child = capped(box, [...args, "--json"]);
  Readable.from(input).pipe(child.stdin.on("error", () => {}));
  const { status, stdout, stderr } = await finished(child);
  const label = args.join(" ").slice(0, 80);
  expect.soft(stdout + stderr, label).toContain(limit);
  expect.soft([1, 2], label).toContain(status);
}

/** It takes no room on the disk. */
function huge(box: Sandbox, path: string) {
  truncateSync(box.write(path, ""), 8 * 2 ** 30);
  return box.path(path);
}

test("files and streams", async () => {
  const box = new Sandbox();
  await box.workspace({ api: undefined });
  const file = huge(box, "huge");
  await expectRefusal(box, ["workspace", "record", "--batch", file], "64 MiB");
  await expectRefusal(box, ["workspace", "decide", "--batch", "-"], "64 MiB", endless("", "x"));
  await expectRefusal(box, ["workspace", "record", "--batch", "-"], "100,000 entries", [
    '{"title":"a"}\n'.repeat(100_001),
  ]);
  await expectRefusal(box, ["workspace", "import", file], "1 GiB");
  await expectRefusal(box, ["workspace", "import", "/dev/zero"], "16 million characters");
  await expectRefusal(box, ["workspace", "import", "-"], "line 2 is past the limit", endless(`${HEADER}\n`, "["));
  await expectRefusal(box, ["import", "github", "acme/api", "--from-file", file], "256 MiB");
  const issues = Array.from({ length: 50_001 }, (_, at) => `{"number":${at + 1},"title":"a"}\n`).join("");
  await expectRefusal(box, ["import", "github", "acme/api", "--from-file", "-"], "50,000", [issues]);
  await expectRefusal(box, ["persona", "create", "wordy", "--prompt-file", file], "100,000 characters");
  expect((await box.call("task.list", {})).tasks).toEqual([]);
  expect((await box.call("finding.list", {})).findings).toEqual([]);

  huge(box, "ws/.auwai/workspace/manifest.json");
  await expectRefusal(box, ["task", "list"], "128 MiB");
});

test("a repository's own files", async () => {
  const box = await TaskSandbox.create();
  for (const name of ["big.txt", "sub/.auwaiignore", ".gitattributes"]) huge(box, `api/${name}`);
  const { status, stdout } = await finished(capped(box, ["workspace", "survey", "--json"]));
  expect(status, stdout).toBe(0);
  expect(JSON.parse(stdout).skipped).toContainEqual({ repo: "api", path: "big.txt", reason: "larger than 32 MiB" });
  huge(box, "api/.worktreeinclude");
  await expectRefusal(box, ["task", "start", await box.task("true"), "--wait"], "1 MiB");
  huge(box, "api/.auwaiignore");
  await expectRefusal(box, ["workspace", "search", "api"], "1 MiB");
});

test("what is typed", async () => {
  const box = await TaskSandbox.create({ api: { "a.txt": `${"a".repeat(60)}!` } });
  let parent = await box.task("Level 1", { canDecompose: true });
  for (let level = 2; level <= 8; level++)
    parent = await box.task(`Level ${level}`, { parent, canDecompose: level < 8 });
  const refs = Array.from({ length: 1001 }, (_, at) => `api:${at}`);
  await expectRefusal(box, ["task", "create", "x".repeat(1001)], "1,000 characters");
  await expectRefusal(box, ["task", "create", "Long", "--desc", "x".repeat(100_001)], "100,000 characters");
  await expectRefusal(box, ["task", "create", "Level 9", "--parent", parent], "8");
  await expectRefusal(box, ["workspace", "read", ...refs], "1,000 entries");
  await expectRefusal(box, ["workspace", "search", "x".repeat(100_001)], "100,000 characters");
  await expectRefusal(box, ["workspace", "search", "x".repeat(2001), "--regex"], "2,000");
  await expectRefusal(box, ["workspace", "search", "(a+)+$", "--regex"], "3 s");
  await expectRefusal(box, ["workspace", "search", "a", "--limit", "1001"], "1000");
  await expectRefusal(box, ["workspace", "run", "--concurrency", "257"], "256");
  await expectRefusal(box, ["persona", "create", "x".repeat(65)], "64");
});

test("a request's body", async () => {
  const box = new Sandbox();
  const { send, call } = await listenTo(capped(box, ["serve", "--port", "0", "--json"]));
  expect((await send("POST", "/api/workspace.create", { name: "x".repeat(2 * 2 ** 20) })).status).toBe(413);
  expect(await call("workspace.list")).toEqual({ workspaces: [] });
});
