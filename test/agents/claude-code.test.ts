// The real Claude Code adapter, in the sandbox's bare environment and scratch home, with a made-up key and a mock model.
import { existsSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.ts";
import { startMockModel } from "./mock-anthropic.ts";

async function withClaude(script) {
  const box = new Sandbox();
  const model = await startMockModel(script);
  symlinkSync(`${import.meta.dirname}/node_modules/.bin/claude-agent-acp`, box.path("bin/claude-agent-acp"));
  Object.assign(box.env, {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "made-up-key",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false",
  });
  await box.workspace({ api: undefined });
  return { box, model };
}

const WORKTREE = "ws/.auwai/target/worktrees/demo-1/api";

test("the title, description, notes and a finding reach the model, and its file is committed on the task's branch", async () => {
  const { box, model } = await withClaude((step) =>
    step === 0
      ? { tool: "Write", input: { file_path: box.path(WORKTREE, "jwt.js"), content: "export const alg = 'RS256';\n" } }
      : { text: "Added jwt.js." },
  );
  await box.json(["persona", "create", "claude", "--runtime", "claude-code", "--model", "haiku"]);
  await box.json(["finding", "post", "Clocks drift by a minute"]);
  await box.json(["task", "create", "Implement JWT middleware", "--desc", "Sign with RS256."]);
  const task = await box.json([
    "task",
    "start",
    "demo-1",
    "--persona",
    "claude",
    "--notes",
    "Mind the error paths.",
    "--wait",
  ]);

  expect(task).toMatchObject({ status: "paused", reason: "review", lastAttempt: { summary: "Added jwt.js." } });
  const [first] = model.turns;
  expect(first.model).toContain("haiku");
  expect(JSON.stringify(first.messages)).toContain("Implement JWT middleware");
  for (const text of ["Sign with RS256.", "Mind the error paths.", "Clocks drift by a minute"]) {
    expect(JSON.stringify(first.system)).toContain(text);
  }
  expect(box.git("api", "show", "demo/implement-jwt-middleware:jwt.js")).toBe("export const alg = 'RS256';");
  expect(existsSync(box.path("api/jwt.js"))).toBe(false);
});

test("as the default persona it can run auwai, and is denied an edit in the user's checkout", async () => {
  const { box } = await withClaude(
    (step) =>
      [
        { tool: "Bash", input: { command: "auwai finding post 'Posted from the shell'" } },
        { tool: "Write", input: { file_path: box.path("api/stray.js"), content: "" } },
      ][step] ?? { text: "Done." },
  );
  await box.call("task.create", { title: "Look around" });
  await box.call("task.start", { id: "demo-1", wait: true });

  expect((await box.call("finding.list", {})).findings).toMatchObject([
    { title: "Posted from the shell", author: "demo-1" },
  ]);
  const { events } = await box.call("task.logs", { id: "demo-1" });
  expect(events.filter(({ type }) => type === "permission").map(({ allowed }) => allowed)).toEqual([true, false]);
  expect(existsSync(box.path("api/stray.js"))).toBe(false);
});
