import { execFileSync } from "node:child_process";
import { existsSync, lutimesSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { CheckoutSandbox } from "../support/checkouts.ts";
import { serve } from "../support/server.ts";
import { AWAIT_GO } from "../support/tasks.ts";

const CLEANS = ["clean -xfd", "clean -Xfd", "clean -xffd"];

const copy = (box: CheckoutSandbox, flags: string, from: string, to: string) =>
  execFileSync("cp", [flags, box.path(from), box.path(to)]);

describe("a repository's own notes and ledger", () => {
  const post = (box: CheckoutSandbox, cwd: string, title = "Learned") =>
    box.json(["record", "--batch", "-"], { cwd, input: JSON.stringify({ title }) });
  const brief = async (box: CheckoutSandbox, cwd: string) => (await box.cli(["brief"], { cwd })).stdout;

  async function withNotes() {
    const box = new CheckoutSandbox();
    box.repo("api");
    await post(box, "api");
    return box;
  }

  test("outlast every kind of git clean, and the next command brings their paths back", async () => {
    const box = await withNotes();
    for (const args of [
      ["fullread", "plan"],
      ["read", "README.md"],
    ])
      await box.json(args, { cwd: "api" });
    for (const clean of CLEANS) {
      expect(box.git("api", "status", "--short")).toBe("");
      box.git("api", ...clean.split(" "));
      expect(existsSync(box.path("api/.auwai"))).toBe(false);
      expect((await box.json(["fullread", "status"], { cwd: "api" })).coverage).toMatchObject({ covered: 1 });
      expect(readdirSync(box.path("api/.auwai"))).toEqual(
        expect.arrayContaining(["fullread.json", "coverage.sqlite", "repository.json", "index.sqlite"]),
      );
    }
    expect(await brief(box, "api")).toContain("Learned");
  });

  test("stay in use during git stash --all, which then pops cleanly", async () => {
    const box = await withNotes();
    box.git("api", "stash", "--all");
    await post(box, "api", "Meanwhile");
    box.git("api", "stash", "pop");
    expect(box.isLink("api/.auwai")).toBe(true);
    expect(await brief(box, "api")).toMatch(/Learned.*Meanwhile|Meanwhile.*Learned/s);
  });

  test("are separate, and as safe, in a linked worktree and in a submodule", async () => {
    const box = await withNotes();
    box.git("api", "worktree", "add", "--quiet", "../linked");
    box.git("api", "-c", "protocol.file.allow=always", "submodule", "add", "--quiet", box.repo("lib"), "lib");
    box.commit("api");
    for (const cwd of ["linked", "api/lib"]) {
      await post(box, cwd, `Only in ${cwd}`);
      expect(box.git(cwd, "status", "--short")).toBe("");
      box.git(cwd, "clean", "-xffd");
    }
    box.git("api", "worktree", "move", "../linked", "../lib/../elsewhere");
    expect(await brief(box, "elsewhere")).toContain("Only in linked");
    expect(await brief(box, "api/lib")).toContain("Only in api/lib");
    expect(await brief(box, "api")).not.toContain("Only in");
  });

  test("move with the repository, and a copy of it has its own", async () => {
    const box = await withNotes();
    renameSync(box.path("api"), box.path("moved"));
    copy(box, "-a", "moved", "copied");
    await post(box, "copied", "Later");
    expect(await brief(box, "copied")).toContain("Learned");
    expect(await brief(box, "moved")).toContain("Learned");
    expect(await brief(box, "moved")).not.toContain("Later");
  });

  test("come from a cache into a new clone, or over those of an earlier job, which are set aside", async () => {
    const box = await withNotes();
    for (const args of [
      ["fullread", "plan"],
      ["read", "README.md"],
    ])
      await box.json(args, { cwd: "api" });
    const restore = () => {
      mkdirSync(box.path("job/.auwai"));
      for (const name of ["fullread.json", "coverage.sqlite", "repository.json"])
        copy(box, "-a", `api/.auwai/${name}`, "job/.auwai");
    };
    const covered = async () => (await box.json(["fullread", "status"], { cwd: "job" })).coverage.covered;
    box.git(".", "clone", "--quiet", "api", "job");
    restore();
    expect(await covered()).toBe(1);

    await post(box, "job", "From the first job");
    await box.json(["fullread", "plan", "--force"], { cwd: "job" });
    box.git("job", "clean", "-xffd");
    restore();
    const { stderr } = await box.cli(["fullread", "status"], { cwd: "job" });
    const [, aside] = /which are now in (\S+)/.exec(stderr);
    expect(readdirSync(aside)).toEqual(expect.arrayContaining(["coverage.sqlite", "fullread.json"]));
    expect([await covered(), box.isLink("job/.auwai")]).toEqual([1, true]);
    expect(await brief(box, "job")).toContain("From the first job");
  });

  test("are deleted by deleting what the link leads to, and a link alone is remarked on", async () => {
    const box = await withNotes();
    rmSync(realpathSync(box.path("api/.auwai")), { recursive: true });
    const { stdout, stderr } = await box.cli(["brief"], { cwd: "api" });
    expect(stdout).not.toContain("Learned");
    expect(stderr).toContain("starts empty");
    expect(await box.cli(["brief"], { cwd: "api" })).toMatchObject({ status: 0, stderr: "" });
  });

  test("that lie in the checkout are moved by a workspace's commands too", async () => {
    const box = await withNotes();
    rmSync(box.path("api/.auwai"));
    renameSync(box.path("api/.git/auwai/top"), box.path("api/.auwai"));
    await box.call("up", { repos: ["api"] });
    box.git("api", "clean", "-xfd");
    expect(await brief(box, "api")).toContain("Learned");
  });

  test("are not displaced by a .auwai that a pull brings", async () => {
    const box = await withNotes();
    box.git("api", "clean", "-xfd");
    box.write("api/.auwai/state.sqlite", "theirs");
    box.git("api", "add", "--force", ".auwai");
    box.commit("api");
    expect(await brief(box, "api")).toContain("Learned");
    expect(box.git("api", "status", "--short")).toBe("");
  });
});

test("a repository that has only an index gets nothing in its git folder", async () => {
  const box = new CheckoutSandbox();
  await box.workspace({ api: undefined });
  const before = readdirSync(box.path("api/.git"));
  await box.call("workspace.search", { query: "api" });
  expect([box.isLink("api/.auwai"), readdirSync(box.path("api/.git"))]).toEqual([false, before]);
});

describe("a workspace in a checkout", () => {
  async function inApi(root = "api/ws", settings = {}) {
    const box = new CheckoutSandbox();
    box.repo("api");
    await box.fill(root, settings);
    return box;
  }

  test.each([
    ["at its top", "api", undefined],
    ["in a subfolder", "api/tools/my ws", undefined],
    ["with a target of its own", "api/ws", "api/ws/target"],
  ])("%s outlasts git clean, with its worktrees", async (_, root, target) => {
    const box = await inApi(root, { target });
    for (const clean of CLEANS) {
      expect(box.git("api", "status", "--short")).toBe("");
      box.git("api", ...clean.split(" "));
      await box.expectWhole();
      expect(JSON.parse(box.read(root, ".auwai/workspace/manifest.json")).name).toBe("demo");
      expect(box.read(target ?? `${root}/.auwai/target`, "worktrees/demo-1/api/draft.txt")).toBe("draft");
    }
    box.git("api", "stash", "--all");
    await box.expectWhole(root);
    box.git("api", "stash", "pop");

    await box.call("workspace.create", { name: "other" });
    const worktree = await box.worktree();
    expect(worktree).not.toContain("/.git/");
    expect((await box.json(["workspace", "status"], { cwd: worktree })).name).toBe("demo");
    await box.call("task.complete", { id: "demo-1" });
    await box.call("task.merge", { id: "demo-1" });
    expect(box.read("api/draft.txt")).toBe("draft");
    expect(box.warnings).toEqual([]);
  });

  test("keeps its clones and rescued files", async () => {
    const box = new CheckoutSandbox();
    box.repo("outer");
    await box.fill("outer/ws", { repo: [pathToFileURL(box.repo("api")).href] });
    box.git("outer", "clean", "-xffd");
    await box.expectWhole();
    await box.call("task.delete", { id: "demo-1", force: true });
    box.git("outer", "clean", "-xffd");
    await box.titles();
    const [rescued] = readdirSync(box.path("outer/ws/.auwai/target/rescued")).filter((name) => name !== ".gitignore");
    expect(box.read("outer/ws/.auwai/target/rescued", rescued, "api/draft.txt")).toBe("draft");
  });

  test("is cleaned under a running server and a working agent, and neither notices", async () => {
    const box = await inApi();
    const server = await serve(box);
    const { id } = await server.call("task.start", { id: await box.task(`echo a > a; ${AWAIT_GO}; echo b > b`) });
    box.git("api", "clean", "-xffd");
    box.write("go", "");
    expect((await server.call("task.wait", { ids: [id] })).tasks).toMatchObject([{ reason: "review" }]);
    expect(await box.changed(id)).toEqual(["api:a", "api:b"]);
  });

  test("is not made anew over what it kept, and the refusal says how to delete that", async () => {
    const box = await inApi();
    rmSync(box.path("api/ws"), { recursive: true });
    const { hint } = await box.refusal("workspace.init", { path: "api/ws", name: "demo" });
    execFileSync("sh", ["-c", /rm -r .*/.exec(hint)[0]]);
    await box.call("workspace.init", { path: "api/ws", name: "demo", repo: ["api"], persona: "shell" });
    expect(await box.titles()).toEqual([]);
    expect(await box.run(await box.task("echo again > again"))).toMatchObject({ reason: "review" });
  });

  test.each(["api/renamed", "api/deep/er", "outside", "web/ws"])("can be moved to %s", async (place) => {
    const box = await inApi();
    box.repo("web");
    mkdirSync(box.path("api/deep"));
    renameSync(box.path("api/ws"), box.path(place));
    await box.expectWhole(box.path(place));
    expect((await box.call("workspace.list", {})).workspaces).toMatchObject([{ root: box.path(place) }]);
    for (const checkout of ["api", "web"]) box.git(checkout, "clean", "-xffd");
    await box.expectWhole();
  });

  test("that was moved follows its link, though a command has put one back at the old place", async () => {
    const box = await inApi();
    lutimesSync(box.path("api/ws/.auwai"), 1000, 1000);
    renameSync(box.path("api/ws"), box.path("outside"));
    await box.expectWhole();
    await box.expectWhole("./outside");
    expect((await box.call("workspace.list", {})).workspaces).toMatchObject([{ root: box.path("outside") }]);
  });

  test("moves with its repository", async () => {
    const box = await inApi("api");
    renameSync(box.path("api"), box.path("moved"));
    await box.expectWhole("./moved");
  });

  test.each([
    ["api/ws", "api/copy", "api/copy"],
    ["api", "copy", "copy/ws"],
  ])("shares nothing with a copy of %s", async (from, to, root) => {
    const box = await inApi();
    copy(box, "-a", from, to);
    const workspace = box.path(root);
    await box.call("finding.post", { title: "Copied", workspace });
    expect(await box.titles(workspace)).toEqual(["Copied", "Learned"]);
    expect((await box.refusal("task.complete", { id: "demo-1", workspace })).message).toContain("is a copy");
    await box.expectWhole("demo");
    const worktrees = (at: string) => realpathSync(box.path(at, ".auwai/target/worktrees"));
    expect(worktrees(root)).not.toBe(worktrees("api/ws"));
  });
});

describe("a workspace that lies in a checkout as plain folders", () => {
  test("is taken in whole by commands that run at once, with the submodules of its worktrees", async () => {
    const box = await CheckoutSandbox.withPlainWorkspace({}, (each) => {
      each.write(".gitconfig", `${each.read(".gitconfig")}[protocol "file"]\nallow = always\n`);
      each.git("api", "submodule", "add", "--quiet", each.repo("lib"), "lib");
      each.commit("api");
    });
    const titles = ["A", "B", "C", "D", "E", "F"];
    await Promise.all(titles.map((title) => box.json(["finding", "post", title])));
    box.git("outer", "clean", "-xffd");
    expect(await box.titles()).toEqual([...titles, "Learned"]);
    const worktree = await box.worktree();
    expect(worktree).not.toContain("/outer/");
    expect(box.git(worktree, "status", "--short")).toBe("?? draft.txt");
    expect(box.git(`${worktree}/lib`, "rev-parse", "--show-toplevel")).toBe(`${worktree}/lib`);
    expect(box.keptIn("outer")).toHaveLength(1);
  });

  test("is left where it is while an agent works, and moved after", async () => {
    const box = new CheckoutSandbox();
    box.repo("api");
    await box.fill("outer/ws", { target: "outer/ws/target" });
    const { id } = await box.call("task.start", { id: await box.task(`${AWAIT_GO}; echo b > b`) });
    box.repo("outer");
    await box.expectWhole();
    expect(box.isLink("outer/ws/.auwai")).toBe(false);
    box.write("go", "");
    await box.call("task.wait", { ids: [id] });
    await expect.poll(() => box.titles().then(() => box.isLink("outer/ws/target/worktrees"))).toBe(true);
    box.git("outer", "clean", "-xffd");
    await box.expectWhole();
    expect(await box.changed(id)).toEqual(["api:b"]);
  });

  test("is named by doctor, and moved only with --fix", async () => {
    const box = await CheckoutSandbox.withPlainWorkspace();
    expect((await box.cli(["doctor"])).stdout).toContain("git clean -x would delete");
    expect(box.isLink("outer/ws/.auwai")).toBe(false);
    await box.cli(["doctor", "--fix"]);
    box.git("outer", "clean", "-xffd");
    await box.expectWhole();
  });
});
