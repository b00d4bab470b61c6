import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { AgentSandbox, SCRIPTED_AGENT } from "../../support/agents.ts";
import { finished, Sandbox } from "../../support/sandbox.ts";

test("a message waits for the end of a turn, and resumes a paused agent with its history and the review", async () => {
  const box = await AgentSandbox.withAgent();
  const { id, branch } = await box.begin("await go");
  expect(await box.call("task.send", { id, text: "write a.txt" })).toMatchObject({
    status: "working",
    inbox: ["write a.txt"],
  });
  box.write("go", "");
  expect(await box.settled(id)).toMatchObject({ reason: "review", inbox: [] });
  expect(box.heard("initialize")).toHaveLength(1);

  await box.call("task.comment", { id, place: "api:a.txt:1", text: "Too terse" });
  const task = await box.call("task.send", { id, text: "write b.txt", wait: true });
  expect(task).toMatchObject({ reason: "review", lastAttempt: { attempt: 1 } });
  expect(box.heard("session/resume")).toMatchObject([{ sessionId: box.heard("session/prompt")[0].sessionId }]);
  expect(box.prompts()).toEqual(["await go", "write a.txt", expect.stringMatching(/Too terse\n\nwrite b\.txt$/)]);
  expect(box.files(branch)).toEqual(["README.md", "a.txt", "b.txt"]);
});

test("a stopped agent is cancelled, and one that cannot resume is given a recap", async () => {
  const box = await AgentSandbox.withAgent({ command: `${SCRIPTED_AGENT} --plain` });
  const { id } = await box.begin("write a.txt ; hang", { desc: "With care" });
  await expect.poll(async () => (await box.call("task.logs", { id })).events.at(-1).text).toContain("Thinking");
  expect(await box.call("task.stop", { id })).toMatchObject({ status: "paused", reason: "stopped" });
  expect(box.heard("session/cancel")).toHaveLength(1);

  expect(await box.call("task.resume", { id, wait: true })).toMatchObject({ reason: "review" });
  expect(box.prompts()[1]).toMatch(/With care.*> Your tool call completed: Write a\.txt.*carry on/s);
});

test("a command is run again for a message, and with its title on a resume", async () => {
  const box = await AgentSandbox.withAgent();
  const id = await box.task("echo title >> log", { persona: "shell" });
  expect((await box.refusal("task.send", { id, text: "Hello" })).hint).toContain("task start");
  const { branch } = await box.run(id);
  await box.call("task.send", { id, text: "echo message >> log", wait: true });
  expect(await box.call("task.resume", { id, wait: true })).toMatchObject({ usage: { tokens: null, cost: null } });
  expect(box.git("api", "show", `${branch}:log`)).toBe("title\nmessage\ntitle");
});

test("tokens and cost add up by attempt, task and workspace, and say when some are unknown", async () => {
  const box = await AgentSandbox.withAgent();
  const { id } = await box.run(await box.task("spend 100 0.25"));
  await box.call("task.send", { id, text: "spend 30 0.75", wait: true });
  expect((await box.run(id)).usage).toEqual({ tokens: 230, cost: 1, sessions: 2, partial: false });
  expect((await box.call("task.attempts", { id })).attempts.map(({ usage }) => usage)).toEqual([
    { tokens: 130, cost: 0.75 },
    { tokens: 100, cost: 0.25 },
  ]);
  await box.run(await box.task("true", { persona: "shell" }));
  expect((await box.cli(["workspace", "status"])).stdout).toContain("230 tokens, $1.00 (some sessions did not report)");
});

test.each([
  [{ maxTokens: 500 }, "budget", "500 tokens"],
  [{ maxCost: "0.40" }, "budget", "$0.40"],
  [{ maxTime: "0.3s" }, "budget", "0.3s"],
  [{ stallTime: "0.3s" }, "stalled", "0.3s"],
])("the limit %j pauses a task", async (limit, reason, words) => {
  const box = await AgentSandbox.withAgent(limit);
  expect(await box.run(await box.task("spend 600 0.5 ; hang"))).toMatchObject({
    status: "paused",
    reason,
    lastAttempt: { summary: expect.stringContaining(words) },
  });
});

test("logs --follow shows each event once, as it comes, and ends with the agent", async () => {
  const box = await AgentSandbox.withAgent();
  const { id } = await box.begin("say one  ; await go ; say two");
  const follower = box.spawn(["task", "logs", id, "--follow"]);
  let shown = "";
  follower.stdout.on("data", (piece) => (shown += piece));
  await expect.poll(() => shown).toMatch(/\none $/);
  box.write("go", "");
  await expect.poll(() => follower.exitCode).toBe(0);
  expect(shown).toMatch(/await go ; say two\none two\n\[ended .*: question\] one two\n$/);

  const { events, offset } = await box.call("task.logs", { id, after: 0, maxBytes: 1 });
  expect(events).toMatchObject([{ type: "start" }]);
  expect((await box.call("task.logs", { id, after: offset })).events.map(({ type }) => type)).not.toContain("start");
});

test("attach takes answers and messages, and leaving it leaves the agent alone", async () => {
  const box = await AgentSandbox.withAgent({ permissions: "ask" });
  const { id } = await box.run(await box.task("write a.txt"));
  const attached = await box.cli(["task", "attach", id], { input: "/alow\r\n/allow\r\nsay Goodbye\r\n" });
  expect(attached.stderr).toContain("/alow is none of");
  expect(attached.stdout).toMatch(/\[asks to be allowed\] Write a\.txt.*\[allowed\].*\nGoodbye\n.*paused for review/s);

  await box.call("task.send", { id, text: "hang" });
  const second = box.spawn(["task", "attach", id]);
  second.stdout.once("readable", () => second.kill("SIGINT"));
  expect((await finished(second)).status).toBe(0);
  expect((await box.call("task.wait", { ids: [id], timeout: 0 })).working).toEqual([id]);
});

test("the next message carries an edited title or description, and each remark once", async () => {
  const box = await AgentSandbox.withAgent();
  const { id } = await box.begin("await go", { desc: "In red", check: "echo Too dark; test -e ~/light" });
  await box.call("task.update", { id, desc: "In blue" });
  await box.call("task.send", { id, text: "write a.txt" });
  box.write("go", "");
  await box.settled(id);
  box.write("light", "");
  await box.call("task.comment", { id, place: "api:README.md:1", text: "Too terse" });
  await box.call("task.reject", { id, notes: "Not yet" });
  await box.call("task.update", { id, title: "Paint it" });
  await box.call("task.send", { id, text: "end max_tokens", wait: true });
  await box.call("task.send", { id, text: "say three", wait: true });
  expect(box.prompts().slice(1)).toEqual([
    expect.stringMatching(/^## The task was edited\n.*\n\nTitle: await go\n\nIn blue\n\nwrite a.txt$/),
    expect.stringMatching(/Title: Paint it\n\nIn blue\n.*Too terse\n.*Not yet\n.*Too dark\n.*\n\nend max_tokens$/s),
    "say three",
  ]);
});

test.each(["crash", "sign-in"])("a message outlasts an agent that fails before it has it: %s", async (fault) => {
  const box = await AgentSandbox.withAgent();
  const { id } = await box.run(await box.task("say Hello"));
  await box.call("task.comment", { id, place: "api:README.md:1", text: "Too terse" });
  box.write("fault", fault);
  expect((await box.call("task.send", { id, text: "Mind the gap", wait: true })).status).toBe("failed");
  box.write("fault", "");
  await box.call("task.send", { id, text: "say Here", wait: true });
  expect(box.prompts().at(-1)).toMatch(/^## A comment.*\n.*\n\nToo terse\n\nMind the gap\n\nsay Here$/);

  // What the agent has answered is not sent again, though it then fails.
  await box.call("task.send", { id, text: "say Heard ; crash", wait: true });
  await box.call("task.resume", { id, wait: true });
  expect(box.prompts().at(-1)).toMatch(/^You were paused[^\n]*$/);
});

test("messages that are sent at once to a paused task all arrive", async () => {
  const box = await AgentSandbox.withAgent();
  const { id } = await box.run(await box.task("say Hello"));
  await Promise.all(["One", "Two", "Three"].map((text) => box.call("task.send", { id, text })));
  await box.settled(id);
  expect(box.prompts().join("\n").split(/\n+/).sort()).toEqual(["One", "Three", "Two", "say Hello"]);
});

test.each([
  ["opencode", ["OpenCode reports no tokens, so the --max-tokens of thrifty never applies"]],
  ["codex", ["Codex reports no cost, so the --max-cost of thrifty never applies"]],
  ["gemini", ["Gemini CLI reports no cost"]],
  ["claude-code", []],
])("a budget that %s cannot be held to is pointed out", async (runtime, warnings) => {
  const box = new Sandbox();
  await box.call("persona.create", { name: "thrifty", runtime, maxTokens: 1000, maxCost: "1" });
  expect(box.warnings).toEqual(warnings.map((words) => expect.stringContaining(words)));
});

test("a void budget is pointed out at the start, where the agent is whichever is installed", async () => {
  const box = await AgentSandbox.withAgent({ command: "", maxTokens: 1000 });
  chmodSync(box.write("bin/opencode", "#!/bin/sh\n"), 0o755);
  await box.run(await box.task("Anything"));
  expect(box.warnings).toEqual([expect.stringContaining("OpenCode reports no tokens")]);
});

test("a void budget is pointed out in the transcript, where an unknown agent turns out to report nothing", async () => {
  const box = await AgentSandbox.withAgent({ maxTokens: 1000 });
  const warningsAfter = async (script: string) => {
    const { events } = await box.call("task.logs", { id: (await box.run(await box.task(script))).id });
    return events.flatMap(({ type, message }) => (type === "warning" ? message : []));
  };
  expect(await warningsAfter("say Hello")).toEqual(["the agent reported no tokens, so --max-tokens did not apply"]);
  expect(await warningsAfter("spend 10 0")).toEqual([]);
});

test("a program that is no agent is told apart from one that dies at work", async () => {
  const box = await AgentSandbox.withAgent({ command: "echo Unknown option >&2" });
  const { summary } = (await box.run(await box.task("Anything"))).lastAttempt;
  expect(summary).toMatch(/before it opened a conversation\nUnknown option\n.*--runtime command$/);
});
