import { rmSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { resetTimeIn } from "../../../src/agents/runtimes/acp/reset-time.ts";
import { createHost } from "../../../src/base/host.ts";
import { currentLimits, liftLimit, needsPerson, recordLimit } from "../../../src/tasks/graph/limits.ts";
import { openWorkspace } from "../../../src/workspace/workspace.ts";
import { AgentSandbox } from "../../support/agents.ts";
import { TaskSandbox } from "../../support/tasks.ts";

const MINUTE = 60_000;
const tasksIn = async (box) => (await box.call("task.list", {})).tasks;
const needsIn = async (box) => (await box.call("attention", {})).items.map(({ id, need }) => `${id} ${need}`);

test("a used-up quota pauses tasks, one is tried when it ends, and the run goes on by itself", async () => {
  const box = await AgentSandbox.withAgent();
  for (const name of "abcde") await box.task(`write ${name}.txt`);
  box.write("fault", "quota 4");
  const run = box.call("workspace.run", { autoComplete: true, concurrency: 2 });
  const limited = async () => (await tasksIn(box)).filter(({ reason }) => reason === "limit");
  await expect.poll(limited).toHaveLength(2);
  const [{ retryAt }] = await limited();
  expect(await needsIn(box)).toEqual([]);

  box.write("fault", "await go ; write tried.txt");
  await expect.poll(() => box.prompts().length).toBe(3);
  expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(retryAt));
  expect((await tasksIn(box)).map(({ status }) => status)).toEqual([
    "working",
    "paused",
    ...Array(3).fill("not_started"),
  ]);

  box.write("fault", "write more.txt");
  box.write("go", "");
  expect((await run).ok).toBe(true);
  expect((await box.show("demo-2")).lastAttempt.attempt).toBe(1);
  expect(box.heard("session/resume")).toHaveLength(2);
});

test("a limit that ends too late to wait for ends the run and asks for attention, and other agents go on", async () => {
  const box = await AgentSandbox.withAgent();
  await box.task("write a.txt");
  await box.task("write b.txt");
  await box.task("touch c.txt", { persona: "shell" });
  box.write("fault", "quota 604800");
  const { ok, active } = await box.call("workspace.run", { autoComplete: true, concurrency: 1 });
  expect([ok, active]).toMatchObject([false, [{ id: "demo-1", reason: "limit" }]]);
  expect((await tasksIn(box)).map(({ status }) => status)).toEqual(["paused", "not_started", "complete"]);
  expect(await needsIn(box)).toContain("demo-1 limit");
  expect(box.warnings).toEqual([expect.stringContaining(`limit until ${active[0].retryAt}`)]);
  expect((await box.cli(["task", "show", "demo-1"])).stdout).toContain(active[0].retryAt);

  // A person may know better, and a turn that works lifts the limit for all.
  box.write("fault", "write a.txt");
  await box.call("task.resume", { id: "demo-1", wait: true });
  expect((await box.call("workspace.run", { autoComplete: true })).ok).toBe(true);
});

test("a read waits for a limit too, and it costs no reader's retry", async () => {
  const box = await AgentSandbox.withAgent();
  box.write("fault", "quota 2");
  const run = box.call("workspace.run", { read: true, persona: "agent", retries: 0 });
  await expect.poll(() => box.prompts().length).toBeGreaterThanOrEqual(2);
  rmSync(box.path("fault"));
  expect((await run).ok).toBe(true);
});

test("exit status 75 pauses a command for a minute", async () => {
  const box = await TaskSandbox.create();
  const { reason, retryAt, lastAttempt } = await box.run(await box.task("touch a; echo Busy >&2; exit 75"));
  expect([reason, lastAttempt.summary]).toEqual(["limit", expect.stringContaining("Busy")]);
  expect(Date.parse(retryAt)).toBeGreaterThanOrEqual(Date.parse(lastAttempt.startedAt) + MINUTE);
  expect(Date.parse(retryAt)).toBeLessThanOrEqual(Date.parse(lastAttempt.endedAt) + MINUTE);
  expect(await box.changed("demo-1")).toEqual(["api:a"]);
});

test("with no reset time the waits double up to half an hour, and end after six hours", async ({ onTestFinished }) => {
  const box = await TaskSandbox.create();
  const host = createHost({ cwd: box.root, env: box.env });
  const workspace = openWorkspace(host, box.path("ws"));
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => {
    vi.useRealTimers();
    host.databases.closeAll();
  });
  const meet = () => {
    recordLimit(workspace, "codex", null, undefined);
    return currentLimits(workspace).get("codex");
  };
  const waits = [];
  for (let limit = meet(); !needsPerson(limit); limit = meet()) {
    expect(meet().retryAt, "another session that meets it adds nothing").toBe(limit.retryAt);
    waits.push((Date.parse(limit.retryAt) - Date.now()) / MINUTE);
    vi.setSystemTime(limit.retryAt);
  }
  expect(waits).toEqual([1, 2, 4, 8, 16, ...Array(10).fill(30)]);

  liftLimit(workspace, "codex", new Date(Date.now() - 1).toISOString(), true);
  expect(currentLimits(workspace).size, "a turn that began before it proves nothing").toBe(1);
  liftLimit(workspace, "codex", new Date().toISOString(), false);
  expect(currentLimits(workspace).size, "nor does one that was being started meanwhile").toBe(1);
  liftLimit(workspace, "codex", new Date().toISOString(), true);
  expect(Date.parse(meet().retryAt) - Date.now()).toBe(MINUTE);
});

describe("the end of a limit is read from", () => {
  const now = new Date(2027, 0, 1, 9, 0);
  test.for([
    ["Please try again in 20s.", new Date(2027, 0, 1, 9, 0, 20)],
    ["Your quota will reset after 1h2m3s", new Date(2027, 0, 1, 10, 2, 3)],
    ["Try again in 2 days 3 hours.", new Date(2027, 0, 3, 12, 0)],
    ["or try again at 9:57 PM.", new Date(2027, 0, 1, 21, 58)],
    ["or try again at Jan 2nd, 2027 1:05 AM.", new Date(2027, 0, 2, 1, 6)],
    ["or try again at 8:00 AM.", undefined],
    ["try again in 350ms", undefined],
    ["try again in a moment", undefined],
  ])("%s", ([message, time], { onTestFinished }) => {
    vi.useFakeTimers({ now, toFake: ["Date"] });
    onTestFinished(() => vi.useRealTimers());
    expect(resetTimeIn(message, { sharesClock: true })).toBe(time?.toISOString());
  });
});

test("a task that waits for permission leaves its place to the others", async () => {
  const box = await AgentSandbox.withAgent();
  await box.task("fetch https://example.invalid");
  await box.task("write b.txt");
  const { active, complete } = await box.call("workspace.run", { autoComplete: true, concurrency: 1 });
  expect([complete, active]).toMatchObject([1, [{ id: "demo-1", reason: "permission" }]]);
});
