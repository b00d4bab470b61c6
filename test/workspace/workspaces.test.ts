import { existsSync, renameSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.ts";
import { TaskSandbox } from "../support/tasks.ts";

const MANIFEST = "ws/.auwai/workspace/manifest.json";

describe("finding the workspace", () => {
  test("by name, slug or path; then the variable, the current folder, or the only one", async () => {
    const box = new Sandbox();
    const slug = async (options = {}) => (await box.json(["workspace", "status"], options)).slug;
    expect((await box.refusal("workspace.status", {})).hint).toContain("auwai up");
    const { root } = await box.call("workspace.create", { name: "Auth Rewrite", repo: [box.repo("auth")] });
    expect(root).toBe(box.path("home/workspaces/auth-rewrite"));
    expect(await slug()).toBe("auth-rewrite");

    await box.workspace({ api: undefined });
    for (const workspace of ["Auth Rewrite", "auth-rewrite", "AUTH rewrite", root]) {
      expect((await box.call("workspace.status", { workspace })).slug).toBe("auth-rewrite");
    }
    expect((await box.refusal("workspace.status", {})).hint).toContain("auth-rewrite, demo");
    expect([await slug({ cwd: "ws" }), await slug({ cwd: "auth" })]).toEqual(["demo", "auth-rewrite"]);
    expect(await slug({ cwd: "ws", env: { AUWAI_WORKSPACE: "auth-rewrite" } })).toBe("auth-rewrite");
  });

  test("after it was moved, once its new path has been named", async () => {
    const box = new Sandbox();
    await box.workspace({ api: undefined });
    await box.call("task.create", { title: "Kept" });
    renameSync(box.path("ws"), box.path("moved"));
    expect((await box.refusal("task.show", { id: "demo-1" })).hint).toContain("--workspace NEW_PATH");
    await box.call("workspace.status", { workspace: "moved" });
    expect((await box.call("task.show", { id: "demo-1" })).title).toBe("Kept");
  });

  test("a second one of the same name or in the same folder is refused", async () => {
    const box = new Sandbox();
    await box.workspace({});
    expect((await box.refusal("workspace.create", { name: "DEMO" })).message).toContain("already exists");
    expect((await box.refusal("workspace.init", { path: "ws", name: "other" })).message).toContain(
      "already a workspace",
    );
    expect((await box.call("workspace.list", {})).workspaces).toHaveLength(1);
  });
});

describe("repositories", () => {
  test("are added all or none, once each, under names that differ", async () => {
    const box = new Sandbox();
    await box.workspace({ api: undefined });
    for (const name of ["web", "old/api"]) box.repo(name);
    box.git("old/api", "branch", "develop");
    const names = async () => (await box.call("workspace.status", {})).repos.map(({ name, base }) => `${name} ${base}`);

    expect((await box.refusal("workspace.add", { repos: ["web", "missing"] })).message).toContain("does not exist");
    expect((await box.refusal("workspace.add", { repos: ["web", "old/api"] })).hint).toContain("--name");
    expect((await box.refusal("workspace.add", { repos: ["web"], base: "nope" })).message).toContain("no branch");
    await box.call("workspace.add", { repos: ["./api/"] });
    expect(await names()).toEqual(["api main"]);

    await box.call("workspace.add", { repos: ["old/api"], name: "legacy", base: "develop" });
    expect(existsSync(box.path("old/api/.auwai/index.sqlite"))).toBe(true);
    await box.call("workspace.remove", { repos: ["api"] });
    expect(await names()).toEqual(["legacy develop"]);
    expect(box.read("api/README.md")).toBe("# api\n");
  });

  test("added by several processes at once are all kept", async () => {
    const box = new Sandbox();
    await box.workspace({});
    await Promise.all(["a", "b", "c", "d"].map((name) => box.json(["workspace", "add", box.repo(name)])));
    expect((await box.call("workspace.status", {})).repos).toHaveLength(4);
  });

  test("given by a URL that cannot be cloned yet are recorded with a warning, and cloned at first use", async () => {
    const box = new Sandbox();
    await box.call("workspace.create", { name: "demo", repo: [pathToFileURL(box.path("remote.git")).href] });
    expect(box.warnings).toEqual([expect.stringContaining("could not clone")]);
    expect((await box.cli(["workspace", "sync"])).status).toBe(1);
    expect((await box.call("workspace.status", {})).repos).toMatchObject([{ name: "remote", available: false }]);

    box.git(".", "clone", "--quiet", "--bare", box.repo("origin"), "remote.git");
    expect((await box.call("workspace.search", { query: "origin" })).hits).toMatchObject([{ repo: "remote" }]);
  });

  test("that Auwai cloned are updated by sync and before a task starts; a user's own are left alone", async () => {
    const box = await TaskSandbox.create();
    await box.call("workspace.add", { repos: [pathToFileURL(box.repo("origin")).href] });
    box.commit("origin", { "first.txt": "synced" });
    expect((await box.call("workspace.sync", {})).repos).toMatchObject([{ result: "local" }, { result: "fetched" }]);
    expect((await box.call("workspace.search", { query: "synced" })).hits).toHaveLength(1);
    box.commit("origin", { "second.txt": "fetched" });
    expect((await box.run(await box.task("cat origin/second.txt"))).lastAttempt.summary).toBe("fetched");
  });

  test("that are replaced by a fork of the same name are cloned anew", async () => {
    const box = new Sandbox();
    await box.workspace({});
    const add = (owner: string) =>
      box.call("workspace.add", { repos: [pathToFileURL(box.repo(`${owner}/lib`, { "a.txt": owner })).href] });
    await add("upstream");
    await box.call("workspace.remove", { repos: ["lib"] });
    await add("fork");
    expect((await box.call("workspace.read", { refs: ["lib:a.txt"] })).chunks[0].text).toBe("fork");
  });

  test("that are the target stay source, and worktrees go elsewhere", async () => {
    const box = new Sandbox();
    expect((await box.workspace({ api: undefined }, { target: "api" })).target).toBe(box.path("ws/.auwai/target"));
    expect((await box.call("workspace.survey", {})).repos[0].files).toBe(1);
  });

  test("that an open task works in cannot be removed", async () => {
    const box = await TaskSandbox.create();
    await box.run(await box.task("true"));
    expect((await box.refusal("workspace.remove", { repos: ["api"] })).message).toContain("in use by demo-1");
  });
});

test("an archived workspace is hidden and closed to new work, keeps everything, and can come back", async () => {
  const box = await TaskSandbox.create();
  const id = await box.task("sleep 60");
  await box.call("task.start", { id });
  expect((await box.refusal("workspace.archive", {})).message).toContain("still working");
  await box.call("task.stop", { id });
  await box.call("workspace.archive", {});

  expect((await box.call("workspace.list", {})).workspaces).toEqual([]);
  expect((await box.refusal("task.start", { id })).hint).toContain("--undo");
  await box.refusal("task.create", { title: "New", workspace: "demo" });
  await box.json(["workspace", "archive", "demo", "--undo"]);
  expect((await box.call("task.list", {})).tasks).toMatchObject([{ id, reason: "stopped" }]);
});

describe("stored files", () => {
  test("a manifest may be edited by hand, in any editor", async () => {
    const box = new Sandbox();
    await box.workspace({});
    box.repo("api");
    const edited = { ...JSON.parse(box.read(MANIFEST)), repos: [{ name: "api", path: "../api" }] };
    box.write(MANIFEST, `\uFEFF${JSON.stringify(edited, null, "\t").replaceAll("\n", "\r\n")}`);
    expect((await box.call("workspace.survey", {})).repos).toMatchObject([{ path: box.path("api"), files: 1 }]);

    for (const [text, problem] of [
      [JSON.stringify({ ...edited, defaults: { Worktrees: false } }), '"defaults" has an unknown field "Worktrees"'],
      [JSON.stringify({ ...edited, repos: [{ name: "api" }] }), '"repos.0.path" is required'],
      ["{,}", "not valid JSON"],
    ]) {
      box.write(MANIFEST, text);
      expect((await box.refusal("workspace.survey", { workspace: "demo" })).message).toContain(
        `manifest.json: ${problem}`,
      );
    }
  });

  test("a damaged database that cannot be rebuilt is named, and left as it is", async () => {
    const box = new Sandbox();
    await box.workspace({});
    const path = box.write("ws/.auwai/workspace/state.sqlite", "garbage".repeat(1000));
    expect((await box.refusal("task.list", {})).message).toBe(`${path} is damaged, or is not a database`);
    expect(box.read(path)).toBe("garbage".repeat(1000));
  });

  test.each([
    MANIFEST,
    "ws/.auwai/workspace/fullread.json",
    "ws/.auwai/workspace/coverage.sqlite",
    "ws/.auwai/workspace/state.sqlite",
    "home/home.sqlite",
  ])("%s from a newer release is refused, and left as it is", async (path) => {
    const box = new Sandbox();
    await box.workspace({ api: undefined });
    await box.call("workspace.fullread.plan", {});
    if (path.endsWith(".json"))
      box.write(path, JSON.stringify({ ...JSON.parse(box.read(path)), version: 99, unknown: true }));
    else {
      const db = new DatabaseSync(box.path(path));
      db.exec("PRAGMA user_version = 99");
      db.close();
    }
    const before = box.read(path);
    const refusal = await box.refusal("workspace.fullread.plan", { workspace: "demo", force: true });
    expect(refusal).toMatchObject({ code: "newer_format", message: expect.stringContaining("version 99") });
    expect(box.read(path)).toBe(before);
  });
});
