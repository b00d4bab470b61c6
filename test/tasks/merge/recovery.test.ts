import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, realpathSync, rmSync, statSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CLI } from "../../support/sandbox.ts";
import { TaskSandbox } from "../../support/tasks.ts";

/** Runs a shell line, once, just before git is asked to move the checkout `folder`. */
function beforeAdvance(box: TaskSandbox, folder: string, line: string) {
  const git = realpathSync(box.path("bin/git"));
  rmSync(box.path("bin/git"));
  const script = `#!/bin/sh
    case "$(pwd) $*" in ${box.path(folder)}" "*--ff-only*) ln -sf ${git} "$0"; ${line};; esac
    exec ${git} "$@"`;
  chmodSync(box.write("bin/git", script), 0o755);
}

describe("a base that moves during a merge", () => {
  test("is merged into again, as a squash where that was asked for", async () => {
    const box = await TaskSandbox.create({ api: undefined, web: undefined });
    const id = await box.done("touch api/a web/a");
    beforeAdvance(box, "web", "git commit -q --allow-empty -m Meanwhile");
    const { repos } = await box.call("task.merge", { id, squash: true });
    expect(box.git("web", "log", "--format=%s", "main")).toBe("touch api/a web/a\nMeanwhile\nChange");
    expect(box.git("api", "rev-list", "--count", "main")).toBe("2");
    for (const { repo, from, to } of repos) expect(box.git(repo, "rev-parse", "main^", "main")).toBe(`${from}\n${to}`);
  });

  test("never gets back a commit that was reset away", async () => {
    const box = await TaskSandbox.create();
    const first = box.git("api", "rev-parse", "main");
    box.commit("api", { regret: "" });
    const id = await box.done("touch a");
    beforeAdvance(box, "api", "git reset -q --hard HEAD~");
    for (const _ of ["during", "after"]) {
      expect((await box.refusal("task.merge", { id })).message).toContain("and no longer has");
      expect([box.git("api", "rev-parse", "main"), box.git("api", "status", "--porcelain")]).toEqual([first, ""]);
    }
  });
});

test("after a merge that was killed before any base moved, the guards and the flags of the next one hold", async () => {
  const box = await TaskSandbox.create();
  box.commit("api", { regret: "" });
  const id = await box.done("touch a");
  box.killAt("--ff-only", "api");
  await box.cli(["task", "merge", id]);
  box.git("api", "reset", "--hard", "HEAD~");
  expect((await box.refusal("task.merge", { id })).message).toContain("and no longer has");
  expect((await box.show(id)).merging).toBe(false);
  expect((await box.call("task.merge", { id, force: true, squash: true })).squash).toBe(true);
  expect(box.git("api", "rev-list", "--count", "main")).toBe("2");
});

describe("a merge that is ended while git writes the checkout", () => {
  /** Git writes in the order of the names, and its filter signals the whole command when it comes to m. */
  async function cutOff(signal: string) {
    const files = {
      a: "old\n",
      b: "old\n",
      gone: "old\n",
      "d/x": "old\n",
      f: "old\n",
      m: "old\n",
      z: "old\n",
      mine: "",
    };
    const box = await TaskSandbox.create({ api: files });
    const id = await box.done("rm -r gone d f; mkdir f; for n in a b c d f/x m z; do echo new content > $n; done");
    box.write("api/.git/info/attributes", "m filter=stop\n");
    box.git("api", "config", "filter.stop.smudge", `test -e ~/once || { touch ~/once; kill -${signal} 0; }; cat`);
    box.write("api/mine", "my edit\n");
    const options = { cwd: box.root, env: box.env, detached: true, stdio: "ignore" } as const;
    await once(spawn(process.execPath, [CLI, "task", "merge", id], options), "close");
    expect([box.read("api/a"), box.read("api/z")]).toEqual(["new content\n", "old\n"]);
    return { box, id };
  }

  test.each(["KILL", "INT"])("by SIG%s is finished by the same command", async (signal) => {
    const { box, id } = await cutOff(signal);
    expect(existsSync(box.path("api/.git/index.lock"))).toBe(signal === "KILL");
    expect((await box.cli(["task", "list"])).stdout).toContain("(half merged)");
    const { mtime } = statSync(box.path("api/c"));
    utimesSync(box.write("api/c", "new con"), mtime, mtime);
    await box.call("task.merge", { id });
    expect(box.git("api", "status", "--porcelain")).toBe(" M mine");
    for (const path of ["a", "c", "d", "f/x", "m", "z"]) expect(box.read("api", path)).toBe("new content\n");
  });

  test("keeps what the user has edited since, and names only that", async () => {
    const { box, id } = await cutOff("KILL");
    box.write("api/b", "new content\nand mine\n");
    expect((await box.refusal("task.merge", { id })).message).toMatch(/uncommitted work in .*api: b$/);
    expect([box.git("api", "status", "--porcelain"), box.read("api/b")]).toEqual([
      " M b\n M mine",
      "new content\nand mine\n",
    ]);
  });

  test("takes no later lock or shortened file for its own", async () => {
    const { box, id } = await cutOff("INT");
    const later = new Date(Date.now() + 60_000);
    const lock = box.write("api/.git/index.lock", "");
    for (const file of [lock, box.write("api/b", "new")]) utimesSync(file, later, later);
    expect((await box.refusal("task.merge", { id })).message).toContain("git holds the lock");
    rmSync(lock);
    expect((await box.refusal("task.merge", { id })).message).toMatch(/uncommitted work in .*api: b$/);
    expect(box.read("api/b")).toBe("new");
  });

  test("is taken back by a rejection", async () => {
    const { box, id } = await cutOff("KILL");
    expect(await box.call("task.reject", { id })).toMatchObject({ merging: false, earlierMerged: false });
    expect(box.git("api", "status", "--porcelain")).toBe(" M mine");
  });
});

const hasReftable = /--ref-format/.test(execFileSync("sh", ["-c", "git init -h 2>&1 || true"], { encoding: "utf8" }));

describe.each(["files", "reftable"])("with refs stored as %s", (format) => {
  async function ready() {
    const box = new TaskSandbox();
    box.env.GIT_DEFAULT_REF_FORMAT = format;
    await box.call("persona.create", { name: "shell", command: "sh" });
    await box.workspace({ api: undefined, web: undefined }, { persona: "shell" });
    expect(existsSync(box.path("web/.git/reftable"))).toBe(format === "reftable");
    return { box, id: await box.done("touch api/a web/a") };
  }
  const where = test.skipIf(format === "reftable" && !hasReftable);

  where("a cherry-pick in progress stops the merge in every repository", async () => {
    const { box, id } = await ready();
    // It stops with a clean index, since the commit's change is there already.
    expect(() => box.git("web", "cherry-pick", box.commit("web", { picked: "" }))).toThrow();
    expect((await box.refusal("task.merge", { id })).message).toContain("in the middle of a cherry-pick");
    expect(box.files("main")).toEqual(["README.md"]);
    box.git("web", "cherry-pick", "--abort");
    expect((await box.call("task.merge", { id })).repos).toHaveLength(2);
  });

  where("so does someone else's lock on the branch, which stays", async () => {
    const { box, id } = await ready();
    const lock = box.write(`web/.git/${format === "files" ? "refs/heads/main" : "reftable/tables.list"}.lock`, "");
    expect((await box.refusal("task.merge", { id })).message).toContain("git cannot lock main");
    expect([box.files("main"), existsSync(lock)]).toEqual([["README.md"], true]);
  });
});
