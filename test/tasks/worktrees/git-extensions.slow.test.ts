import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { GitHubSandbox } from "../../flows/github/sandbox.ts";
import { COMMIT, NEW_KEY, TaskSandbox } from "../../support/tasks.ts";

const LFS = { ".gitattributes": "*.bin filter=lfs -text\n" };
const sh = (box, line: string) => execFileSync("sh", ["-ec", line], { cwd: box.root, env: box.env, stdio: "pipe" });

describe("Git LFS content", () => {
  /** The repository "api", with its origin in hub/. Gives what a colleague's clone of a branch has in a.bin. */
  function withRemote(box) {
    sh(box, "git lfs install --skip-repo; git clone -q --bare api hub/acme/api.git");
    box.git("api", "remote", "add", "origin", `file://${box.path("hub/acme/api.git")}`);
    return (branch: string) =>
      String(sh(box, `git clone -q -b ${branch} "file://$PWD/hub/acme/api.git" new; cat new/a.bin`));
  }

  test("goes with the printed push from a checkout that lacks the hook, however large", async () => {
    const box = await TaskSandbox.create({ api: LFS });
    const cloned = withRemote(box);
    const id = await box.done("echo content > a.bin; truncate -s 51M large.bin");
    sh(box, (await box.call("task.merge", { id })).repos[0].push);
    expect([cloned("main"), box.files("main")]).toEqual(["content\n", expect.arrayContaining(["large.bin"])]);
  });

  test("goes with a plain push from a clone that Auwai made", async () => {
    const box = new TaskSandbox();
    box.repo("api", LFS);
    const cloned = withRemote(box);
    await box.call("persona.create", { name: "shell", command: "sh" });
    await box.call("workspace.create", {
      name: "demo",
      persona: "shell",
      repo: [`file://${box.path("hub/acme/api.git")}`],
    });
    const [{ path }] = (await box.call("task.merge", { id: await box.done("echo content > a.bin") })).repos;
    box.git(path, "push", "origin", "main");
    expect(cloned("main")).toBe("content\n");
  });

  test("goes with a pull request", async () => {
    const box = await GitHubSandbox.create({ api: LFS }, { persona: "shell" });
    await box.call("persona.create", { name: "shell", command: "sh" });
    const cloned = withRemote(box);
    box.api.tip = (branch) =>
      box.git("hub/acme/api.git", "for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`) || undefined;
    const id = await box.done("echo content > a.bin");
    const [{ branch }] = (await box.call("task.pr", { id, apiUrl: box.github.url, into: ["acme/api"] })).pullRequests;
    expect(cloned(branch)).toBe("content\n");
  });

  test("that is missing refuses a merge, by name", async () => {
    const box = await TaskSandbox.create({ api: LFS });
    withRemote(box);
    const id = await box.done("echo content > a.bin");
    rmSync(box.path("api/.git/lfs/objects"), { recursive: true });
    expect((await box.refusal("task.merge", { id })).message).toContain("lacks the Git LFS content of api:a.bin");
  });
});

test("a submodule's commit must be pushed before it is merged, also when the task was approved by force", async () => {
  const box = await TaskSandbox.create();
  box.git("api", "-c", "protocol.file.allow=always", "submodule", "add", box.repo("lib"));
  box.commit("api");
  box.git("api", "remote", "add", "origin", box.path("elsewhere"));
  const { id, worktrees } = await box.run(await box.task(`cd lib; touch a; ${COMMIT}`));
  await box.call("task.complete", { id, force: true });
  expect((await box.refusal("task.merge", { id })).message).toContain("the submodule api:lib is at");
  box.git(`${worktrees[0].path}/lib`, "push", "origin", "HEAD:refs/heads/fix");
  expect((await box.call("task.merge", { id })).repos[0].push).toContain("--recurse-submodules=check");
});

test("in an unlocked git-crypt repository a task reads plain files, and commits them encrypted", async () => {
  const box = await TaskSandbox.create(undefined, { check: "grep -q plain old.key" });
  sh(box, "cd api; git-crypt init");
  box.commit("api", { ".gitattributes": "*.key filter=git-crypt diff=git-crypt\n", "old.key": "plain\n" });
  const id = await box.done(`${NEW_KEY} new.key`);
  box.commit("api", { other: "" });
  await box.call("task.merge", { id });
  expect(box.git("api", "cat-file", "blob", "main:new.key")).toMatch(/^\0GITCRYPT/);
  expect([box.read("api/new.key"), (await box.call("task.clean", {})).kept]).toEqual([
    expect.stringContaining("PRIVATE KEY"),
    [],
  ]);
});

test.each([
  "git sparse-checkout set --sparse-index near",
  "git config core.sparseCheckout true; mkdir .git/info; echo /near > .git/info/sparse-checkout; git read-tree -mu HEAD",
])("a worktree is whole, and the user's checkout stays sparse: %s", async (line) => {
  const box = await TaskSandbox.create({ api: { "near/a": "", "far/b": "old\n" } });
  sh(box, `cd api; ${line}`);
  await box.call("task.merge", { id: await box.done("echo new >> far/b") });
  expect([box.git("api", "show", "main:far/b"), existsSync(box.path("api/far"))]).toEqual(["old\nnew", false]);
});
