import { describe, expect, test } from "vitest";
import { RESET } from "./mock/model.ts";
import { addSettings, NAMES, withAgent } from "./vendors.ts";

const OUTCOMES = [
  ["quota", "limit"],
  ["rate limit", "limit"],
  ["overload", "limit"],
  ["lost", "interrupted"],
  ["full context", "failed"],
  ["empty", "failed"],
  ["blocked", "failed"],
];

/** Its model changes a file first, so that only the failure keeps the task from review. */
async function failingAfterWork(name, next) {
  let calls = 0;
  const { box, turns } = await withAgent(name, () => () => (calls++ === 0 ? { shell: "touch made.txt" } : next(calls)));
  // By default these two go on trying for minutes.
  box.env.CLAUDE_CODE_MAX_RETRIES = "1";
  addSettings(box, ".gemini/settings.json", { general: { maxAttempts: 2 } });
  return { box, turns, task: await box.run(await box.task("Work")) };
}

describe.each(NAMES)("%s", (name) => {
  test.each(OUTCOMES)("%s ends the attempt as %s", { timeout: 180_000 }, async (fail, outcome) => {
    const { box, task } = await failingAfterWork(name, () => ({ fail }));
    expect(task.lastAttempt.outcome, task.lastAttempt.summary).toBe(outcome);
    expect(await box.changed(task.id)).toEqual(["api:made.txt"]);
    if (outcome !== "limit") return;
    // With an API key, only these pass on when the limit ends.
    const expected = { "codex quota": RESET, "gemini rate limit": 1 }[`${name} ${fail}`] ?? 60;
    const waited = (Date.parse(task.retryAt) - Date.parse(task.lastAttempt.endedAt)) / 1000;
    expect(Math.abs(waited - expected)).toBeLessThan(expected === RESET ? 120 : 30);
  });

  test("one empty answer is not the end", async () => {
    const { task } = await failingAfterWork(name, (call) => (call === 2 ? { fail: "empty" } : { say: "Made it." }));
    expect(task).toMatchObject({ reason: "review", lastAttempt: { summary: "Made it." } });
  });

  test("a model that only asks is not completed, and nothing runs on top of it", async () => {
    const question = "I could not do this. Which database should I use? The quota table is overloaded.";
    const { box } = await withAgent(name, () => [{ say: question }]);
    await box.task("Next", { dependsOn: [await box.task("Add a table")] });
    const { ok, active } = await box.call("workspace.run", { autoComplete: true });
    expect([ok, active]).toMatchObject([false, [{ id: "demo-1", reason: "question", problem: { message: question } }]]);
  });
});
