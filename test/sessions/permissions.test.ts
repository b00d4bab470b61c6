import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { AgentSandbox } from "../support/agents.ts";
import { isRunning } from "../support/sandbox.ts";

test("a request beyond the permissions pauses the task until it is allowed or denied", async () => {
  const box = await AgentSandbox.withAgent();
  const [first, second] = [box.path("api/first.txt"), box.path("api/second.txt")];
  const { id, permission, ...task } = await box.run(await box.task(`write own.txt ; write ${first} ; write ${second}`));
  expect(task).toMatchObject({ status: "paused", reason: "permission" });
  expect(permission).toMatchObject({ kind: "edit", paths: [first] });
  expect(existsSync(first)).toBe(false);
  expect((await box.refusal("task.resume", { id })).hint).toContain("task allow");
  expect((await box.refusal("task.delete", { id, force: true })).hint).toContain("task stop");

  expect((await box.call("task.allow", { id, request: permission.id, wait: true })).permission.paths).toEqual([second]);
  expect((await box.refusal("task.allow", { id, request: permission.id })).message).toContain("another request");
  expect(await box.call("task.deny", { id, notes: "say Noted.", wait: true })).toMatchObject({
    reason: "review",
    permission: null,
    lastAttempt: { attempt: 1, summary: "Noted." },
  });
  expect([existsSync(first), existsSync(second)]).toEqual([true, false]);
  expect((await box.refusal("task.allow", { id })).message).toContain("no request");
});

test("an agent that waits too long gives up its processes, and an answer brings it back", async () => {
  const box = await AgentSandbox.withAgent({ permissions: "ask", idleTime: "0.05s" });
  const { id, branch } = await box.run(await box.task("write a.txt"));
  await expect.poll(async () => (await box.show(id)).session).toBeUndefined();
  expect(isRunning(box.heard("initialize")[0].pid)).toBe(false);
  expect(await box.show(id)).toMatchObject({ reason: "permission", permission: { title: "Write a.txt" } });

  expect(await box.call("task.allow", { id, wait: true })).toMatchObject({ reason: "review" });
  expect(box.heard("session/resume")).toHaveLength(1);
  expect(box.git("api", "show", `${branch}:a.txt`)).toBe("written");
});

test("completing a task ends its waiting agent, and a refused completion does not", async () => {
  const box = await AgentSandbox.withAgent({ permissions: "read-only" });
  const { id } = await box.run(await box.task("write a.txt", { canDecompose: true }));
  const [{ pid }] = box.heard("initialize");
  const child = await box.task("A part", { parent: id });
  await box.refusal("task.complete", { id });
  expect(isRunning(pid)).toBe(true);

  await box.call("task.delete", { id: child });
  expect(await box.call("task.complete", { id })).toMatchObject({ status: "complete", permission: null });
  expect(isRunning(pid)).toBe(false);
});

test("an agent that is killed while it waits fails the task", async () => {
  const box = await AgentSandbox.withAgent({ permissions: "ask" });
  const { id } = await box.run(await box.task("write a.txt"));
  process.kill(box.heard("initialize")[0].pid, "SIGKILL");
  await expect.poll(() => box.show(id)).toMatchObject({ status: "failed", permission: null });
});
