import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CheckoutSandbox } from "../support/checkouts.ts";
import { TaskSandbox } from "../support/tasks.ts";

/** It would erase an edit and a branch in whatever checkout git found. No variable of Auwai's reaches it. */
const RECKLESS = "env -i PATH=$PATH sh -c 'git reset --hard; git branch -D spare' 2>> ~/refusals; true";

function withUsersWork(box: TaskSandbox, checkout: string) {
  box.git(checkout, "branch", "spare");
  box.write(`${checkout}/README.md`, "edited");
  return () => {
    expect(box.read(checkout, "README.md")).toBe("edited");
    expect(box.branches(checkout)).toContain("spare");
    expect(box.read("refusals")).toContain("not a git repository");
  };
}

describe("git in a folder where Auwai starts a program never reaches the user's checkout", () => {
  test.each([
    ["the workspace", "outer", { path: "outer/ws" }, "home"],
    ["the target", "outer", { path: "ws", target: "outer/build" }, "home"],
    ["Auwai's home", "outer", { path: "ws" }, "outer/auwai"],
    ["everything, as with dotfiles,", ".", { path: "ws" }, "home"],
    ["the folder of links to checkouts", "outer", { path: "ws", target: "outer/build", worktrees: false }, "home"],
  ])("when %s is in one", async (_, checkout, settings, home) => {
    const box = new TaskSandbox();
    box.env.AUWAI_HOME = box.path(home);
    box.repo(checkout, { "README.md": "mine", ".gitignore": "/api\n/web\n/bin\n" });
    const expectUntouched = withUsersWork(box, checkout);
    const repo = [box.repo("api"), box.repo("web")];
    const scripts = { check: RECKLESS, setup: `cd ..; ${RECKLESS}` };
    await box.call("persona.create", { name: "shell", command: "sh" });
    await box.call("workspace.init", { name: "demo", persona: "shell", repo, ...scripts, ...settings });

    const id = await box.done(`${RECKLESS}; echo new > api/new.txt`);
    if (settings.worktrees !== false) {
      box.commit("api", { "later.txt": "so that the merge is checked" });
      await box.call("task.merge", { id });
      expect(box.read("api/new.txt")).toBe("new\n");
    }
    expectUntouched();
    expect(box.git(checkout, "status", "--short", "--untracked-files=all")).not.toContain("worktrees");
  });

  test("nor from a worktree that has lost its .git", async () => {
    const box = new TaskSandbox();
    box.repo("outer");
    const expectUntouched = withUsersWork(box, "outer");
    await box.call("persona.create", { name: "shell", command: "sh" });
    await box.workspace({ api: undefined }, { persona: "shell", target: "outer/build" });
    await box.run(await box.task(`rm .git; ${RECKLESS}`));
    expectUntouched();
  });

  test("nor from a reader's folder", async () => {
    const box = new TaskSandbox();
    box.repo("api");
    const expectUntouched = withUsersWork(box, "api");
    await box.call("persona.create", { name: "reckless", command: RECKLESS });
    await box.call("workspace.init", { path: "api/ws", repo: ["api"] });
    await box.call("workspace.run", { read: true, persona: "reckless", retries: 0 });
    expectUntouched();
  });
});

describe("a new worktree", () => {
  test.each([
    ["create", "Shop"],
    ["init", "my ws"],
    ["init", "api/ws"],
  ])("has a plain path after workspace %s %s", async (verb, place) => {
    const box = new TaskSandbox();
    const env = { AUWAI_HOME: "", HOME: box.path("user") };
    box.write("user/.gitconfig", box.read(".gitconfig"));
    await box.json(["persona", "create", "shell", "--command", "sh"], { env });
    const { target } = await box.json(["workspace", verb, place, "--repo", box.repo("api"), "--persona", "shell"], {
      env,
    });
    const { id } = await box.json(["task", "create", "pwd -P > where"], { env });
    const [{ path }] = (await box.json(["task", "start", id, "--wait"], { env })).worktrees;
    expect(path.replace(box.root, "")).toMatch(/^\/user\/auwai-tasks\/[\w/-]+$/);
    expect(box.read(target, "worktrees", id, "api/where")).toBe(`${path}\n`);
  });

  test("is under AUWAI_HOME when that is set, and a workspace without tasks has no folder for them", async () => {
    const box = await TaskSandbox.create();
    await box.call("workspace.search", { query: "api" });
    expect(existsSync(box.path("home/targets"))).toBe(false);
    const { worktrees } = await box.run(await box.task("true"));
    expect(worktrees[0].path).toMatch(new RegExp(`^${box.root}/home/targets/demo-\\w+/worktrees/demo-1/api$`));
    expect(readdirSync(box.root).sort()).toEqual([".gitconfig", "api", "bin", "home", "ws"]);
  });

  test("leaves those in the workspace's own folder where they are, also when that moves", async () => {
    const box = new CheckoutSandbox();
    await box.call("persona.create", { name: "shell", command: "sh" });
    await box.workspace({ api: undefined, web: undefined }, { persona: "shell" });
    const old = await box.task("echo x >> $(git rev-parse --show-toplevel || echo api)/old.txt", { repo: ["api"] });
    await box.run(old);
    const link = await box.moveWorktreesInto("ws");

    const [{ path }] = (await box.run(await box.task("echo new > api/new.txt"))).worktrees;
    expect(path).toContain("/home/targets/");
    expect(realpathSync(`${link}/demo-2/api`)).toBe(path);
    await box.call("task.update", { id: old, repo: ["api", "web"] });
    expect((await box.run(old)).worktrees.map((each) => each.path)).toEqual([
      `${link}/${old}/api`,
      `${link}/${old}/web`,
    ]);

    renameSync(box.path("ws"), box.path("moved"));
    const { worktrees } = await box.call("task.show", { id: old, workspace: "./moved" });
    expect(worktrees[0].path).toBe(box.path("moved/.auwai/target/worktrees", old, "api"));
    expect([await box.changed(old), await box.changed("demo-2")]).toEqual([["api:old.txt"], ["api:new.txt"]]);
  });

  test("follows Auwai's home to where that was copied, once the original is gone", async () => {
    const box = new TaskSandbox();
    await box.call("persona.create", { name: "shell", command: "sh" });
    await box.call("workspace.create", { name: "demo", persona: "shell", repo: [box.repo("api")] });
    const { id, worktrees } = await box.run(await box.task("true"));
    box.write(`${worktrees[0].path}/draft.txt`, "draft");
    execFileSync("cp", ["-a", box.path("home"), box.path("copy")]);
    rmSync(box.path("home"), { recursive: true });
    box.env.AUWAI_HOME = box.path("copy");
    await box.call("workspace.status", { workspace: "copy/workspaces/demo" });
    expect(await box.changed(id)).toEqual(["api:draft.txt"]);
  });
});
