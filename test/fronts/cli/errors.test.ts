import { expect, test } from "vitest";
import { Sandbox } from "../../support/sandbox.ts";

const MISTAKES: Array<[line: string, status: number, message: string]> = [
  ["task show demo-9", 1, "demo has no task demo-9"],
  ["task start nonsense", 1, "there is no task nonsense"],
  ["task start demo-1", 1, "no agent is installed"],
  ["task start demo-1 --persona nobody", 1, 'no persona named "nobody"'],
  ["task create Child --parent demo-1", 1, "may not have children"],
  ["workspace status --workspace nope", 1, 'no workspace named "nope"'],
  ["workspace add no/such/path", 1, "does not exist"],
  ["workspace create other --repo no/such/path", 1, "does not exist"],
  ["workspace init api/README.md/inside", 1, "ENOTDIR"],
  ["up no/such/path", 1, "does not exist"],
  ["workspace read api:0123456789abcd", 1, "no chunk or file"],
  ["workspace record --batch none.jsonl", 1, "there is no file"],
  ["workspace record --batch bad.jsonl", 1, "bad.jsonl, line 2"],
  ["workspace fullread plan --force --context-window 50", 1, "too small"],
  ["workspace fullread read --segment read-9", 1, 'no segment "read-9"'],
  ["survey", 1, "not in a git repository"],
  ["workspace survey --context-window lots", 2, "--context-window must be a number"],
  ["workspace search x --limit 0", 2, "--limit must be at least 1"],
  ["workspace fullread done", 2, "--segment is required"],
  ["task list --status done", 2, "--status must be one of: not_started"],
  ["task create", 2, "missing required argument 'title'"],
  ["task lst", 2, "did you mean auwai task list?"],
  ["task list --redy", 2, "did you mean --ready?"],
];

test("bad input gets one error with a hint and the right status, and changes nothing", async () => {
  const box = new Sandbox();
  await box.workspace({ api: undefined });
  await box.call("task.create", { title: "Only" });
  await box.call("workspace.fullread.plan", {});
  await box.call("workspace.fullread.read", { segment: "read-1" });
  box.write("bad.jsonl", '{"title": "Fine"}\n{oops');
  const state = () =>
    Promise.all(["workspace.list", "workspace.status", "task.list"].map((name) => box.call(name, {})));
  const before = await state();

  for (const [line, status, message] of MISTAKES) {
    const result = await box.cli(line.split(" "));
    expect(result, line).toEqual({ status, stdout: "", stderr: expect.stringMatching(/^error: .+\nhint: {2}.+\n$/) });
    expect(result.stderr, line).toContain(message);
  }
  expect(await state()).toEqual(before);
});

test.each([
  ["task show demo-9 --json", 1, "not_found"],
  ["--json task show demo-9", 1, "not_found"],
  ["task frobnicate --json", 2, "usage"],
])("%s prints its failure as one JSON document", async (line, status, code) => {
  const result = await new Sandbox().cli(line.split(" "));
  expect({ ...result, stdout: JSON.parse(result.stdout) }).toEqual({
    status,
    stderr: "",
    stdout: {
      error: { code, reason: expect.any(String), message: expect.any(String), hint: expect.any(String), remedies: [] },
    },
  });
});

test("without git, the error says so", async () => {
  const box = new Sandbox();
  const { status, stderr } = await box.cli(["up", box.repo("api")], { env: { PATH: box.path("nothing") } });
  expect([status, stderr]).toEqual([1, "error: git is not on the PATH\nhint:  install git 2.39 or newer\n"]);
});
