import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { isRunning } from "../../support/sandbox.ts";
import { TaskSandbox } from "../../support/tasks.ts";

// The agent, a child that ignores SIGTERM, and a grandchild in a session of its own.
const STUBBORN_TREE = `import { spawn } from "node:child_process";
import { renameSync, writeFileSync } from "node:fs";
const idle = 'process.on("SIGTERM", () => {}); console.log("up"); setTimeout(() => {}, 60_000)';
const children = [false, true].map((detached) => spawn(process.execPath, ["-e", idle], { detached }));
await Promise.all(children.map((child) => new Promise((up) => child.stdout.once("data", up))));
writeFileSync("work.txt", "unfinished");
writeFileSync(process.env.HOME + "/pids.new", JSON.stringify([process.pid, ...children.map(({ pid }) => pid)]));
renameSync(process.env.HOME + "/pids.new", process.env.HOME + "/pids");
`;

async function startTree() {
  const box = await TaskSandbox.create();
  box.write("tree.mjs", STUBBORN_TREE);
  const task = await box.json(["task", "start", await box.task("node ~/tree.mjs")]);
  await expect.poll(() => existsSync(box.path("pids"))).toBe(true);
  const pids: number[] = JSON.parse(box.read("pids"));
  expect(pids.filter(isRunning)).toHaveLength(3);
  return { box, task, pids };
}

describe("the supervisor", () => {
  test("outlives the command that started it", async () => {
    const box = await TaskSandbox.create();
    const task = await box.json(["task", "start", await box.task("until [ -e ~/go ]; do sleep 0.05; done")]);
    expect(task).toMatchObject({ status: "working", session: { id: "demo-1.1", supervisorPid: expect.any(Number) } });
    expect(isRunning(task.session.supervisorPid)).toBe(true);

    box.write("go", "");
    await expect.poll(async () => (await box.show(task.id)).reason).toBe("review");
    await expect.poll(() => isRunning(task.session.supervisorPid)).toBe(false);
  });

  test("on stop, ends the whole process tree and commits the work", async () => {
    const { box, task, pids } = await startTree();
    expect(await box.call("task.stop", { id: task.id })).toMatchObject({ status: "paused", reason: "stopped" });
    expect(pids.filter(isRunning)).toEqual([]);
    expect(box.git("api", "show", `${task.branch}:work.txt`)).toBe("unfinished");
  });

  test("when killed, is noticed by the next command, which ends its agent and keeps the work", async () => {
    const { box, task, pids } = await startTree();
    process.kill(task.session.supervisorPid, "SIGKILL");
    await expect.poll(() => isRunning(task.session.supervisorPid)).toBe(false);

    expect((await box.call("task.list", {})).tasks).toMatchObject([{ status: "paused", reason: "interrupted" }]);
    expect(pids.filter(isRunning)).toEqual([]);
    await box.call("task.update", { id: task.id, title: "cat work.txt" });
    expect((await box.run(task.id)).lastAttempt).toMatchObject({ attempt: 2, summary: "unfinished" });
  });

  test("does not wait for what a finished agent left running", async () => {
    const box = await TaskSandbox.create();
    const { reason, lastAttempt } = await box.run(await box.task("sleep 600 & echo $!"));
    expect(reason).toBe("review");
    expect(isRunning(Number(lastAttempt.summary))).toBe(false);
  });

  test("of several starts at once, exactly one runs", async () => {
    const box = await TaskSandbox.create();
    const id = await box.task("echo run >> ~/runs; sleep 60");
    const results = await Promise.all([1, 2, 3, 4].map(() => box.cli(["task", "start", id])));
    expect(results.map(({ status }) => status).sort()).toEqual([0, 1, 1, 1]);
    await expect.poll(() => existsSync(box.path("runs"))).toBe(true);
    await box.call("task.stop", { id });
    expect(box.read("runs")).toBe("run\n");
  });
});

describe("a command persona", () => {
  test("gets the title as text on standard input, and exactly the context that a dry run prints", async () => {
    const box = await TaskSandbox.create(undefined, { desc: "The big rewrite" });
    const command = 'cat > ~/prompt; cp "$AUWAI_CONTEXT_FILE" ~/context; echo "$AUWAI_TASK $AUWAI_WORKSPACE"';
    await box.call("persona.create", { name: "copier", command, prompt: "Be brief." });
    await box.call("finding.post", { title: "Tokens never expire" });
    const title = "Fix `login` $(touch ~/hacked) <|endoftext|>";
    const id = await box.task(title, { desc: "Use RS256.", persona: "copier" });

    const before = await box.show(id);
    const preview = await box.call("task.start", { id, dryRun: true, notes: "Mind errors." });
    expect(await box.show(id)).toEqual(before);
    expect(preview.context).toMatch(/^Be brief\..*Use RS256\..*The big rewrite.*Mind errors\..*Tokens never expire/s);
    const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base");
    const count = (text: string) => countTokens(text, { disallowedSpecial: new Set() });
    expect(preview.tokens).toBe(count(title) + count(preview.context));
    expect((await box.cli(["task", "start", id, "--dry-run", "--notes", "Mind errors."])).stdout).toContain(
      preview.context,
    );

    expect((await box.run(id, { notes: "Mind errors." })).lastAttempt.summary).toBe("demo-1 demo");
    expect([box.read("prompt"), box.read("context")]).toEqual([title, preview.context]);
    expect(existsSync(box.path("hacked"))).toBe(false);
  });

  test("can call auwai, and its findings name its task", async () => {
    const box = await TaskSandbox.create();
    await box.run(await box.task("auwai finding post 'Seen from inside'"));
    expect((await box.call("finding.list", {})).findings).toMatchObject([
      { title: "Seen from inside", author: "demo-1" },
    ]);
  });
});

describe("logs", () => {
  test("hold each attempt's output, with secrets masked and control characters shown as text", async () => {
    const box = await TaskSandbox.create();
    const token = `ghp_${"a1B2".repeat(9)}`;
    box.write("script.sh", `printf 'red \\033[31m ${token.slice(0, 20)}'; sleep 0.1; echo ${token.slice(20)}`);
    const id = await box.task("sh ~/script.sh");
    expect((await box.run(id)).lastAttempt.summary).not.toContain(token);
    await box.call("task.update", { id, title: "echo second" });
    await box.run(id);

    expect((await box.cli(["task", "logs", id, "--attempt", "1"])).stdout).toContain("red ␛[31m [masked]\n");
    const { events } = await box.call("task.logs", { id });
    expect(events).toMatchObject([
      { type: "start", version: 1 },
      { type: "output", text: "second\n" },
      { type: "end", outcome: "review" },
    ]);
  });

  test("of a long session give the end, and say how much is left out", async () => {
    const box = await TaskSandbox.create();
    const id = await box.task("seq 300000");
    await box.run(id);
    const { events, omittedBytes } = await box.call("task.logs", { id, maxBytes: 200_000 });
    expect(omittedBytes).toBeGreaterThan(1_000_000);
    expect(events.at(-2).text).toMatch(/\n300000\n$/);
  });
});
