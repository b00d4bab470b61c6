import { expect, test } from "vitest";
import { SAVE_CONTEXT, TaskSandbox } from "../../support/tasks.ts";

test("conflicts without markers remain until they are settled, whichever input they came with", async () => {
  const box = await TaskSandbox.create({ api: { image: "\0", gone: "old\n" } });
  const scripts = ["printf '\\0a' > image; rm gone", "printf '\\0b' > image", "echo new > gone"];
  const dependsOn = [];
  for (const script of scripts) dependsOn.push(await box.done(script));
  const id = await box.task(SAVE_CONTEXT, { dependsOn });
  expect((await box.run(id, { resolve: true })).status).toBe("failed");
  expect(box.read("context")).toContain("settle it with `git add` or `git rm`");
  expect((await box.refusal("task.complete", { id })).message).toBe("conflicts remain in api:image, api:gone");

  await box.call("task.update", { id, title: "git rm -q gone" });
  expect((await box.run(id)).lastAttempt.summary).toMatch(/^conflicts remain in api:image\n/);
  await box.call("task.update", { id, title: "git checkout -q --theirs image" });
  const { branch } = await box.finish(id);
  expect([box.files(branch), box.git("api", "show", `${branch}:image`)]).toEqual([["image"], "\0b"]);
});
