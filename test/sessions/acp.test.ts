import { chmodSync, existsSync } from "node:fs";
import { expect, test } from "vitest";
import { PROJECT } from "../support/sandbox.ts";
import { TaskSandbox } from "../support/tasks.ts";

const AGENT = `node "${PROJECT}/test/support/scripted-acp-agent.mjs"`;

async function withAgent(command = AGENT) {
  const box = await TaskSandbox.create();
  await box.call("persona.edit", { name: "shell", runtime: "acp", command });
  return box;
}

test("the default persona finds an installed profile, and sets its mode, model and system prompt", async () => {
  const box = await TaskSandbox.create(undefined, { persona: "" });
  chmodSync(box.write("bin/claude-agent-acp", `#!/bin/sh\nexec ${AGENT}\n`), 0o755);
  await box.call("persona.edit", { name: "engineer", model: "small" });
  const task = await box.run(await box.task("write a.txt", { desc: "With care" }));

  expect(task).toMatchObject({ reason: "review", lastAttempt: { persona: "engineer", summary: "All done." } });
  expect(box.git("api", "show", `${task.branch}:a.txt`)).toBe("written");
  expect(JSON.parse(box.read("received.json"))).toMatchObject({
    session: {
      cwd: task.worktrees[0].path,
      systemPrompt: { mode: "append", content: [{ text: expect.stringContaining("With care") }] },
    },
    mode: { modeId: "default" },
    option: { configId: "model", value: "small" },
    prompt: [{ text: "write a.txt" }],
  });
  expect((await box.cli(["task", "logs", task.id])).stdout).toContain(
    "Let me see.\n[tool started] Write a.txt\n[allowed] Write a.txt\n[tool completed] Write a.txt\nAll done.\n",
  );
});

test("an agent without system prompts gets the context ahead of its prompt", async () => {
  const box = await withAgent(`${AGENT} --no-system-prompt`);
  await box.run(await box.task("write a.txt", { desc: "With care" }));
  const { session, prompt } = JSON.parse(box.read("received.json"));
  expect(session.systemPrompt).toBeUndefined();
  expect(prompt).toMatchObject([{ text: expect.stringContaining("With care") }, { text: "write a.txt" }]);
});

test("an edit outside the task's folders is denied", async () => {
  const box = await withAgent();
  const { id } = await box.run(await box.task(`write ${box.path("api/stray.txt")}`));
  expect(existsSync(box.path("api/stray.txt"))).toBe(false);
  expect((await box.call("task.logs", { id })).events).toContainEqual(
    expect.objectContaining({ type: "permission", allowed: false }),
  );
});

test.each([
  ["crash", "failed", null, /exited with status 7.*out of cheese/s],
  ["sign-in", "failed", null, /not signed in/],
  ["end refusal", "failed", null, /refusal/],
  ["end max_tokens", "paused", "budget", /^$/],
])("a turn that goes %s leaves the task %s", async (title, status, reason, summary) => {
  const box = await withAgent();
  expect(await box.run(await box.task(title))).toMatchObject({
    status,
    reason,
    lastAttempt: { summary: expect.stringMatching(summary) },
  });
});

test("a program that is missing fails the task, and says so", async () => {
  const box = await withAgent("no-such-agent");
  expect((await box.run(await box.task("Anything"))).lastAttempt).toMatchObject({
    outcome: "failed",
    summary: expect.stringMatching(/127.*no-such-agent/s),
  });
});

test("an agent can be stopped in mid-turn", async () => {
  const box = await withAgent();
  const { id } = await box.call("task.start", { id: await box.task("hang") });
  await expect.poll(async () => (await box.call("task.logs", { id })).events.at(-1)?.text).toBe("Thinking");
  expect(await box.call("task.stop", { id })).toMatchObject({ status: "paused", reason: "stopped" });
});
