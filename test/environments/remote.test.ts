// What only a remote environment promises.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { COMMIT } from "../support/tasks.ts";
import { AWAIT_GO, Place, REMOTE_KINDS } from "./places.ts";

const SECRET = 'open "sesame" 1234';

describe.each(REMOTE_KINDS)("%s", (kind) => {
  test("only named variables go in, and their values are in no argument and nothing that is stored", async () => {
    const box = await Place.open(
      kind,
      undefined,
      { check: 'echo "$TOKEN"; false' },
      { variable: ["SCRATCH", "TOKEN"] },
    );
    Object.assign(box.env, { TOKEN: SECRET, UNNAMED: "stays here" });
    const id = await box.task(`auwai finding post Key --content "$TOKEN"; env; echo length \${#TOKEN}; ${AWAIT_GO}`);
    await box.call("task.start", { id });
    const { input } = await box.printed(id, new RegExp(`length ${SECRET.length}\n`));
    expect(input).toContain("TOKEN=[masked]\n");
    expect(input).not.toMatch(/UNNAMED|AUWAI_HOME/);
    expect(execFileSync("ps", ["-eww", "-o", "args"], { encoding: "utf8" })).not.toContain("sesame");
    if (kind === "docker") expect(box.docker("inspect", await box.container())).not.toContain("sesame");

    await box.there("touch $SCRATCH/go");
    expect((await box.settled(id)).lastCheck.output).toContain("[masked]");
    expect((await box.call("finding.list", {})).findings).toMatchObject([{ content: "[masked]" }]);
    const stored = ["ws", "home"].flatMap((top) =>
      readdirSync(box.path(top), { recursive: true, withFileTypes: true }),
    );
    const holding = stored.filter(
      (entry) => entry.isFile() && readFileSync(`${entry.parentPath}/${entry.name}`).includes("sesame"),
    );
    expect(holding).toEqual([]);
  });

  test("an agent's clone is its own, and its auwai reaches no file, workspace or environment of this machine", async () => {
    const box = await Place.open(kind);
    const id = await box.task("true", { canDecompose: true });
    const local = await box.task("true", { parent: id, env: "local" });
    const calls = [
      `workspace record --batch ${box.write("notes.jsonl", '{"title":"Private"}')}`,
      "search api",
      `finding list ${box.path("ws")}`,
      `task start ${local}`,
      `task merge ${id}`,
    ];
    const script = `git config core.pager less; git branch other; mkdir -p .git/hooks; touch .git/hooks/pre-commit
      ${calls.map((words) => `auwai ${words} 2>&1 | head -n 1`).join("\n")}
      echo '{"title":"Piped"}' | auwai workspace record --batch - > /dev/null`;
    await box.run(id);
    const { lastAttempt, branch } = await box.call("task.send", { id, text: script, wait: true });
    expect(lastAttempt.summary.split("\n")).toEqual([
      "error: an agent in far cannot name a file",
      "error: an agent in far cannot name a repository alone",
      "error: an agent in far cannot name another workspace",
      `error: ${local} runs in local, which an agent in far cannot use`,
      "error: task merge is not for the agent of demo-1.1",
    ]);
    expect((await box.call("finding.list", {})).findings).toMatchObject([{ title: "Piped" }]);
    expect(box.branches()).toEqual([branch, "main"]);
    expect([box.read("api/.git/config").includes("pager"), existsSync(box.path("api/.git/hooks/pre-commit"))]).toEqual([
      false,
      false,
    ]);
  });

  test("work that cannot go onto the branch gets a branch of its own, as do side branches before clean-up", async () => {
    const box = await Place.open(kind);
    const { id, branch } = await box.run(await box.task("echo kept > a.txt"));
    const { lastAttempt } = await box.call("task.send", {
      id,
      text: "git checkout -q -b side HEAD~1; echo odd > b.txt",
      wait: true,
    });
    const [, rescued] = /lacks commits.*now on .*(auwai-rescued\S+)/.exec(lastAttempt.summary);
    expect(box.content({ branch: rescued }, "b.txt")).toBe("odd");

    const side = `git checkout -q -b idea; touch idea.txt; ${COMMIT}; git checkout -q ${branch}; cat a.txt`;
    expect((await box.call("task.send", { id, text: side, wait: true })).lastAttempt.summary).toBe("kept");
    await box.call("task.delete", { id, force: true });
    expect(box.git("api", "log", "--branches", "--name-only", "--format=")).toContain("idea.txt");
  });

  test("edits made here while the agent works are merged with its own", async () => {
    const box = await Place.open(kind);
    const { id, worktrees } = await box.call("task.start", {
      id: await box.task(`touch theirs; echo begun; ${AWAIT_GO}`),
    });
    await box.printed(id, /begun/);
    box.write(`${worktrees[0].path}/ours`, "");
    await box.there("touch $SCRATCH/go");
    expect(box.files((await box.settled(id)).branch)).toEqual(["README.md", "ours", "theirs"]);
  });

  test("an absolute working directory is a checkout there, to clone or to work in", async () => {
    const box = await Place.open(kind, {});
    await box.call("env.check", { name: "far" });
    const checkout = `${box.scratch}/shop`;
    await box.there(`git init -q -b trunk ${checkout}; cd ${checkout}; echo afar > a.txt; ${COMMIT}`);
    await box.call("workspace.update", { workingDirectory: checkout });
    expect((await box.call("workspace.search", { query: "afar" })).hits).toMatchObject([
      { repo: "shop", path: "a.txt" },
    ]);

    await box.there(`cd ${checkout}; echo later > a.txt; ${COMMIT}`);
    const { id } = await box.finish(await box.task("cp a.txt b.txt"));
    const { repos } = await box.call("task.merge", { id });
    expect(repos).toMatchObject([{ repo: "shop", branch: "trunk" }]);
    expect(box.read((await box.call("workspace.status", {})).repos[0].path, "b.txt")).toBe("later\n");
    expect(await box.there(`cd ${checkout}; git status --short; git branch; ls`)).toBe("* trunk\na.txt");

    await box.call("workspace.update", { worktrees: false });
    await box.run(await box.task("touch in-place"));
    expect(await box.there(`cd ${checkout}; git status --short`)).toBe("?? in-place");
  });

  test("env stop pauses its tasks, and env remove takes its clones away but not their work", async () => {
    const box = await Place.open(kind);
    const { id, branch } = await box.call("task.start", {
      id: await box.task(`echo half > a.txt; echo begun; ${AWAIT_GO}`),
    });
    await box.printed(id, /begun/);
    expect((await box.refusal("env.remove", { name: "far" })).hint).toBe("auwai env stop far");
    expect(await box.call("env.stop", { name: "far" })).toMatchObject({ stopped: ["demo-1.1"] });
    const container = await box.container();
    await box.call("env.remove", { name: "far" });
    expect(box.content({ branch }, "a.txt")).toBe("half");
    if (container) expect(box.docker("ps", "--all", "--format={{.Names}}")).not.toContain(container);
    else expect(readdirSync(box.path("folder-far/tasks"))).toEqual([]);
  });
});

test.each([
  ["rm -rf .git; git init -q", "is no longer the clone that Auwai made"],
  [`rm -rf .git; git init -q; ${COMMIT}`, "is no longer the clone that Auwai made"],
  ["git checkout -q --orphan anew", "has no commit checked out"],
])("a clone is neither overwritten nor removed after: %s", async (damage, cause) => {
  const box = await Place.open("ssh");
  const { id, status, lastAttempt } = await box.run(await box.task(`echo mine > a.txt; ${damage}`));
  expect([status, lastAttempt.summary]).toEqual(["failed", expect.stringContaining(cause)]);
  for (const name of ["task.start", "task.delete"]) expect((await box.refusal(name, { id })).message).toContain(cause);
  expect(await box.there(`cat ${box.path("folder-far")}/tasks/*/api/a.txt`)).toBe("mine");
});

test.each([
  ["neither", "true", false],
  ["the agent", COMMIT, false],
  ["the user", "true", true],
  ["both", COMMIT, true],
])("work that was fetched half done does not conflict with its later form; commits by %s", async (_, last, commits) => {
  const box = await Place.open("ssh");
  const { id, worktrees } = await box.call("task.start", {
    id: await box.task(`echo half > a.txt; echo begun; ${AWAIT_GO}; echo whole > a.txt; ${last}`),
  });
  await box.printed(id, /begun/);
  expect(await box.changed(id)).toEqual(["api:a.txt"]);
  box.write(`${worktrees[0].path}/ours`, "mine");
  if (commits) box.commit(worktrees[0].path);
  await box.there("touch $SCRATCH/go");
  const task = await box.settled(id);
  expect([task.reason, box.content(task, "a.txt"), box.content(task, "ours")]).toEqual(["review", "whole", "mine"]);
  expect(box.git("api", "log", "--format=%s", task.branch).includes("Work")).toBe(last === COMMIT);
  const { lastAttempt } = await box.call("task.send", { id, text: "git status --short; cat ours", wait: true });
  expect(lastAttempt.summary).toBe("mine");
});

test("edits on both sides that conflict are both kept", async () => {
  const box = await Place.open("ssh");
  const { id, worktrees } = await box.call("task.start", {
    id: await box.task(`echo theirs > a.txt; echo begun; ${AWAIT_GO}`),
  });
  await box.printed(id, /begun/);
  box.write(`${worktrees[0].path}/a.txt`, "ours");
  await box.there("touch $SCRATCH/go");
  const [, branch] = /conflicts with edits.*now on (\S+)/.exec((await box.settled(id)).lastAttempt.summary);
  expect([box.content({ branch }, "a.txt"), box.read(worktrees[0].path, "a.txt")]).toEqual(["theirs", "ours"]);
});

test("when the agent amends a commit that a person has built on meanwhile, the branch has the work of both", async () => {
  const box = await Place.open("ssh");
  const { id, branch, worktrees } = await box.run(await box.task("echo first > a.txt; touch dropped"));
  const amend = "echo second > a.txt; rm dropped; git -c user.name=A -c user.email=a@b commit -qa --amend -m Redo";
  await box.call("task.send", { id, text: `${amend}; touch unfinished; echo amended; ${AWAIT_GO}` });
  await box.printed(id, /amended/);
  box.commit(worktrees[0].path, { ours: "" });
  const ours = box.git("api", "rev-parse", branch);
  await box.there("touch $SCRATCH/go");

  expect(await box.settled(id)).toMatchObject({ reason: "review" });
  expect(box.files(branch)).toEqual(["README.md", "a.txt", "ours", "unfinished"]);
  expect(box.content({ branch }, "a.txt")).toBe("second");
  expect(box.git("api", "log", "--format=%H %s", branch)).toMatch(new RegExp(`^(?=.*${ours})(?=.* Redo$)`, "ms"));
});

test("a shallow clone, a large file and much output all get through", async () => {
  const box = await Place.open("ssh", {});
  box.repo("deep");
  box.commit("deep", { "large.bin": crypto.getRandomValues(new Uint8Array(65_536)) });
  box.git(".", "clone", "--quiet", "--depth=1", `file://${box.path("deep")}`, "api");
  await box.call("workspace.update", { repo: ["api"] });
  const task = await box.run(await box.task("head -c 20000000 /dev/urandom > large.bin; seq 2000000"));
  expect(task.lastAttempt.summary).toMatch(/\n2000000$/);
  expect(box.git("api", "cat-file", "-s", `${task.branch}:large.bin`)).toBe("20000000");
});

test("a run spreads tasks over environments within their limits, and round one that is down", async () => {
  const box = await Place.open("ssh", undefined, {}, { maxAgents: 2 });
  await box.addEnvironment("box", "docker");
  await box.addEnvironment("down", "ssh", { sshPort: 1 });
  for (let count = 0; count < 7; count++) await box.task("sleep 1");
  expect(await box.call("workspace.run", { env: ["down=1", "far", "box=1"], autoComplete: true })).toMatchObject({
    ok: true,
  });

  const attempts = [];
  for (const { id } of (await box.call("task.list", {})).tasks)
    attempts.push(...(await box.call("task.attempts", { id })).attempts);
  const busiest = (env: string) => {
    const own = attempts.filter((attempt) => attempt.env === env);
    return Math.max(
      ...own.map(
        ({ startedAt }) => own.filter((other) => other.startedAt <= startedAt && startedAt < other.endedAt).length,
      ),
    );
  };
  expect([attempts.length, busiest("far"), busiest("box")]).toEqual([7, 2, 1]);
  expect(box.warnings).toEqual([expect.stringMatching(/cannot reach the environment down.*refused/s)]);
});

test("git in a task's folder there does not reach a checkout above it", async () => {
  const box = await Place.open("ssh", { api: undefined, web: undefined });
  box.repo("folder-far");
  box.write("folder-far/README.md", "edited");
  const { id } = await box.run(await box.task("git reset --hard; echo new > api/new.txt"));
  expect([await box.changed(id), box.read("folder-far/README.md")]).toEqual([["api:new.txt"], "edited"]);
});
