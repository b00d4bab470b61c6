import { describe, expect, test } from "vitest";
import { COMMIT, TaskSandbox } from "../../support/tasks.ts";

async function withSubmodule(settings = {}) {
  const box = await TaskSandbox.create(undefined, settings);
  box.git("api", "-c", "protocol.file.allow=always", "submodule", "add", box.repo("lib"));
  box.commit("api");
  return box;
}

describe("work that a branch cannot carry", () => {
  test.each([
    ["uncommitted changes in the submodule api:lib", "echo edit >> lib/README.md"],
    ["unpushed commits in the submodule api:lib", `cd lib; touch a; ${COMMIT}; git tag v1`],
    ["the nested repository api:fresh", "git init -q fresh; touch fresh/a"],
    ["the nested repository api:added", `git init -q added; (cd added; touch a; ${COMMIT}); ${COMMIT}`],
  ])("is named by task diff, and refuses task complete unless forced: %s", async (what, script) => {
    const box = await withSubmodule();
    const { id } = await box.run(await box.task(script));
    const message = `${id} has work that its branch cannot carry: ${what}`;
    await box.changed(id);
    expect(box.warnings).toEqual([message]);
    expect(await box.refusal("task.complete", { id })).toMatchObject({ code: "refused", message });
    expect((await box.call("task.complete", { id, force: true })).status).toBe("complete");
  });

  test("is not the commit that the base links to, though no branch of the submodule holds it", async () => {
    const box = await withSubmodule();
    box.git("api/lib", "switch", "--quiet", "--detach");
    box.commit("api/lib", { pinned: "" });
    box.git("api/lib", "push", "--quiet", "origin", "HEAD:refs/pull/1");
    box.commit("api");
    box.git("api", "submodule", "deinit", "--quiet", "lib");
    box.write(".gitconfig", '[protocol "file"]\nallow = always\n');
    const { status, lastAttempt } = await box.finish(await box.task("ls lib/pinned"));
    expect([status, lastAttempt.summary]).toEqual(["complete", "lib/pinned"]);
  });

  test("is neither a pushed commit nor what setup made", async () => {
    const box = await withSubmodule({ setup: "touch lib/built; git init -q vendored" });
    const commit = COMMIT.replace("-A", "a");
    const id = await box.done(`cd lib; touch a; ${commit}; git push -q origin HEAD:refs/heads/fix`);
    expect([await box.changed(id), box.warnings]).toEqual([["api:lib"], []]);
  });
});
