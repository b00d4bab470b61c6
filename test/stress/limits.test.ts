// Files and arguments past each limit, under caps on memory and processor time.
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { fixture } from "../formats/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";
import { TaskSandbox } from "../support/tasks.ts";
import { cappedJson, expectRefusal, huge } from "./caps.ts";

const [HEADER] = String(fixture("export.jsonl")).split("\n");

function* endless(opening: string, repeated: string) {
  yield opening;
  const piece = repeated.repeat(65_536 / repeated.length);
  for (;;) yield piece;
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
  await expectRefusal(box, ["import", "github", "acme/api", "--from-file", "-"], "256 MiB", endless("[", " "));
  await expectRefusal(box, ["persona", "create", "wordy", "--prompt-file", file], "100,000 characters");
  expect((await box.call("task.list", {})).tasks).toEqual([]);
  expect((await box.call("finding.list", {})).findings).toEqual([]);

  huge(box, "ws/.auwai/workspace/fullread.json");
  await expectRefusal(box, ["workspace", "fullread", "status"], "128 MiB");
  huge(box, "ws/.auwai/workspace/manifest.json");
  await expectRefusal(box, ["task", "list"], "128 MiB");
});

test("a repository's own files", async () => {
  const box = await TaskSandbox.create();
  for (const name of ["big.txt", "sub/.auwaiignore", ".gitattributes"]) huge(box, `api/${name}`);
  const { skipped } = await cappedJson(box, ["workspace", "survey"]);
  expect(skipped).toContainEqual({ repo: "api", path: "big.txt", reason: "larger than 32 MiB" });
  huge(box, "api/.worktreeinclude");
  await expectRefusal(box, ["task", "start", await box.task("true"), "--wait"], "1 MiB");
  huge(box, "api/.auwaiignore");
  await expectRefusal(box, ["workspace", "search", "api"], "1 MiB");
});

test("the patterns of .worktreeinclude, and the files that they match", async () => {
  const box = await TaskSandbox.create();
  const id = await box.task("ls packages > ~/copied");
  box.write("api/.worktreeinclude", "packages/\n".repeat(1001));
  await expectRefusal(box, ["task", "start", id, "--wait"], "patterns: 1,001, and the limit is 1,000");
  box.write("api/.worktreeinclude", "packages/\n".repeat(1000));
  for (let at = 0; at <= 10_000; at++) box.write(`api/packages/${at}`, "");
  await expectRefusal(box, ["task", "start", id, "--wait"], "files: 10,001, and the limit is 10,000");

  rmSync(box.path("api/packages"), { recursive: true });
  box.write("api/packages/one", "");
  expect(await cappedJson(box, ["task", "start", id, "--wait"])).toMatchObject({ reason: "review" });
  expect(box.read("copied")).toBe("one\n");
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
  await expectRefusal(box, ["env", "add", "x".repeat(65), "--local"], "64");
  await expectRefusal(box, ["workspace", "add", box.repo("web"), "--name", "x".repeat(101)], "--name");
  await expectRefusal(box, ["task", "show", "x".repeat(1001)], "1,000 characters");
  await expectRefusal(box, ["workspace", "search", `"${"x ".repeat(1001)}"`], "2,000");
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const address = `127.0.0.1:${server.address().port}`;
  await expectRefusal(box, ["worker", "--address", address, "--capacity", "1001"], "at most 1000");
});
