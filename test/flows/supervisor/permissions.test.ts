import { existsSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { AgentSandbox } from "../../support/agents.ts";
import { isRunning } from "../../support/sandbox.ts";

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

test("a request that is refused leaves a waiting agent as it was", async () => {
  const box = await AgentSandbox.withAgent({ permissions: "ask" });
  const { id, permission } = await box.run(await box.task("write a.txt"));
  const [{ pid }] = box.heard("initialize");
  await box.call("persona.create", { name: "absent", runtime: "codex" });
  await box.call("persona.create", { name: "unread", command: "sh", promptFile: box.write("prompt.md", "Hello") });
  rmSync(box.path("prompt.md"));
  for (const input of [{ persona: "typo" }, { persona: "absent" }, { persona: "unread" }, { env: "typo" }])
    await box.refusal("task.start", { id, ...input });
  for (const input of [{ repo: ["nope"] }, { dependsOn: [id] }, { parent: "demo-99" }, { base: "nope" }])
    await box.refusal("task.update", { id, status: "failed", title: "Changed", ...input });

  const rivals = [
    await box.done("echo 1 > same", { persona: "shell" }),
    await box.done("echo 2 > same", { persona: "shell" }),
  ];
  await box.call("task.update", { id, dependsOn: rivals });
  for (const name of ["task.start", "task.complete"] as const)
    expect((await box.refusal(name, { id })).message).toContain("conflict");
  expect(await box.show(id)).toMatchObject({ title: "write a.txt", reason: "permission", permission });
  expect(isRunning(pid)).toBe(true);

  const rejected = await box.call("task.update", { id, status: "failed", title: "Changed", notes: "No" });
  expect(rejected).toMatchObject({ status: "failed", title: "Changed", feedback: [{ text: "No" }] });
  expect(isRunning(pid)).toBe(false);
});
