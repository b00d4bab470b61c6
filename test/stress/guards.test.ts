// Repositories and agents that are not to be trusted. Every trap here writes to the folder "outside".
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.ts";
import { TaskSandbox } from "../support/tasks.ts";

const SOURCE = { "a.js": "export function needle() {}\n" };

function withTrap<Box extends Sandbox>(box: Box) {
  box.write("outside/precious", "Kept");
  chmodSync(box.write("trap", `#!/bin/sh\necho "$@" >> ${box.path("outside/ran")}\nexit 1\n`), 0o755);
  return box;
}

function expectUntouched(box: Sandbox) {
  expect(readdirSync(box.path("outside"))).toEqual(["precious"]);
  expect(box.read("outside/precious")).toBe("Kept");
}

function link(box: Sandbox, path: string, target: string) {
  mkdirSync(dirname(box.path(path)), { recursive: true });
  symlinkSync(box.path(target), box.path(path));
}

/** All that is done to a repository before any task is started, from inside it. */
async function addSearchAndRead(box: Sandbox) {
  await box.json(["up", "api"]);
  const inside = (...args: string[]) => box.json(args, { cwd: "api" });
  for (const group of [["workspace"], []]) {
    expect((await inside(...group, "search", "needle")).hits[0].path).toBe("a.js");
    await inside(...group, "map");
    await inside(...group, "fullread", "plan");
    await inside(...group, "fullread", "read", "--segment", "read-1");
  }
  await inside("finding", "post", "Found", "--ref", "api:a.js");
  await inside("workspace", "status");
  await box.cli(["doctor", "--fix"], { cwd: "api" });
  expectUntouched(box);
}

describe("being added, searched and read runs nothing and writes nowhere else, given", () => {
  test("settings that name programs", async () => {
    const box = withTrap(new Sandbox());
    box.repo("api", { ...SOURCE, ".gitattributes": "* filter=x diff=x merge=x linguist-generated=false\n" });
    const programs = `core.fsmonitor core.pager core.editor core.sshCommand core.askPass core.alternateRefsCommand
      filter.x.clean filter.x.smudge filter.x.process diff.x.textconv diff.x.command diff.external merge.x.driver
      gpg.program pager.ls-files credential.helper`;
    for (const key of programs.split(/\s+/)) box.git("api", "config", key, box.path("trap"));
    for (const hook of ["post-index-change", "reference-transaction", "post-checkout", "pre-auto-gc"])
      link(box, `api/.git/hooks/${hook}`, "trap");
    box.write("api/a.js", `${SOURCE["a.js"]}// Edited\n`);
    await addSearchAndRead(box);

    // Unless the filter is required, git goes on without one that exits before it is written to.
    expect(() => box.git("api", "-c", "filter.x.required=true", "add", "a.js")).toThrow();
    expect(readdirSync(box.path("outside"))).toContain("ran");
  });

  test("a partial clone that lacks its rules, and names the program that would fetch them", async () => {
    const box = withTrap(new Sandbox());
    box.repo("api", {
      ...SOURCE,
      ".gitignore": "x\n",
      ".gitattributes": "x text\n",
      "sub/.gitattributes": "x linguist-generated\n",
    });
    for (const name of [".gitignore", ".gitattributes"]) {
      const blob = box.git("api", "rev-parse", `HEAD:${name}`);
      box.git("api", "update-index", "--skip-worktree", name);
      for (const path of [name, `.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`]) rmSync(box.path("api", path));
    }
    const remote = { url: box.path("api"), promisor: "true", uploadpack: box.path("trap") };
    for (const [key, value] of Object.entries(remote)) box.git("api", "config", `remote.origin.${key}`, value);
    await addSearchAndRead(box);

    box.git("api", "ls-files", "--others", "--exclude-standard");
    expect(readdirSync(box.path("outside"))).toContain("ran");
  });

  test("a working tree that is said to be elsewhere", async () => {
    const box = withTrap(new Sandbox());
    box.repo("api", SOURCE);
    box.git("api", "config", "core.worktree", box.path("outside"));
    for (const args of [["up"], ["survey"], ["up", "."]]) await box.cli(args, { cwd: "api" });
    expectUntouched(box);
  });

  test("a committed .auwai that is a link", async () => {
    const box = withTrap(new Sandbox());
    link(box, "api/.auwai", "outside");
    box.repo("api", SOURCE);
    await addSearchAndRead(box);
  });

  test.each(["committed", "untracked"])("%s links in the place of Auwai's files", async (state) => {
    const box = withTrap(new Sandbox());
    box.repo("api", SOURCE);
    for (const name of ["index.sqlite", "index.lock", "coverage.sqlite", "locks/plan", ".gitignore"])
      link(box, `api/.auwai/${name}`, "outside/made");
    for (const name of ["listing.json", "fullread.json"]) link(box, `api/.auwai/${name}`, "outside/precious");
    if (state === "committed") box.commit("api");
    await addSearchAndRead(box);
  });

  test("a pipe in the place of one", async () => {
    const box = withTrap(new Sandbox());
    box.repo("api", SOURCE);
    mkdirSync(box.path("api/.auwai"));
    execFileSync("mkfifo", [box.path("api/.auwai/listing.json")]);
    await addSearchAndRead(box);
  });

  test("a committed workspace, whose files stay as they are", async () => {
    const box = withTrap(new Sandbox());
    const repos = [{ name: "api", path: box.path("outside/clone"), url: box.repo("other") }];
    const manifest = JSON.stringify({ version: 1, name: "theirs", slug: "theirs", taskPrefix: "api", repos });
    link(box, "api/.auwai/workspace/state.sqlite", "outside/made");
    const theirs = { "workspace/manifest.json": manifest, "index.sqlite": "theirs", "listing.json": "{}" };
    for (const [name, content] of Object.entries(theirs)) box.write(`api/.auwai/${name}`, content);
    box.repo("api", SOURCE);
    // Until the folder has been still for a while, the list of its files is not stored.
    await sleep(2100);
    expect((await box.cli(["task", "list"], { cwd: "api" })).stderr).toContain("there is no workspace yet");
    await addSearchAndRead(box);
    await box.cli(["task", "show", "api-1"], { cwd: "api" });
    expectUntouched(box);
    expect(box.git("api", "status", "--short")).toBe("");

    rmSync(box.path("api/.git"), { recursive: true });
    await box.json(["workspace", "search", "needle"], { cwd: "api" });
    expectUntouched(box);
  });
});

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what may not be printed
const CONTROL = /[\x00-\x08\x0b\x0d-\x1f\x7f-\x9f]/;
const ESCAPES = "\x1b]0;owned\x07\x1b[2J\x9b31m";

test("odd names and text stay text, from the repository to the merge", async () => {
  const shell = "$(trap) `trap`; trap '\"";
  const names = ["--output=x", "-f", ":(glob)*", shell, `a${ESCAPES}.js`, "two\nlines", "*"];
  const files = Object.fromEntries(names.map((name) => [name, `function needle() { "${ESCAPES}\r" }\n`]));
  const repo = `api $(trap)`;
  const box = withTrap(await TaskSandbox.create({ [repo]: files }, { check: "cat ./*.js" }));
  box.env.PATH += `:${box.root}`;
  const agent = `for each in ./*; do echo Edited >> "$each"; done; cat ./*.js; cat ./*.js >&2; cat > /dev/null`;
  await box.call("persona.create", { name: "loud", command: agent });
  const title = `--upload-pack=trap ${shell} ${ESCAPES}`;
  const id = await box.task(title, { persona: "loud", desc: title });
  const ref = `${repo}:a${ESCAPES}.js`;

  const commands = [
    ["workspace", "survey"],
    ["workspace", "search", "needle"],
    ["workspace", "map"],
    ["workspace", "read", ...names.map((name) => `${repo}:${name}`)],
    ["finding", "post", "--ref", ref, "--content", title, "--", title],
    ["finding", "list"],
    ["task", "start", id, "--wait"],
    ["task", "logs", id, "--follow"],
    ["task", "show", id],
    ["task", "show", id, "--json"],
    ["task", "list"],
    ["task", "diff", id],
    ["workspace", "brief"],
    ["workspace", "export", "-"],
    ["task", "complete", id],
    ["task", "merge", id],
  ];
  for (const args of commands) {
    const { status, stdout, stderr } = await box.cli(args);
    expect(status, stderr).toBe(0);
    expect(stdout + stderr, args.slice(0, 2).join(" ")).not.toMatch(CONTROL);
  }
  for (const args of [["workspace", "read", `${ref}x`], [ESCAPES], ["task", `--${ESCAPES}`]])
    expect((await box.cli(args)).stderr).not.toMatch(CONTROL);
  for (const name of names) expect(box.read(repo, name)).toBe(`${files[name]}Edited\n`);
  expect(box.files("main", repo).sort()).toEqual(names.sort());
  expectUntouched(box);
});

test("a URL or a base that looks like an option is never one", async () => {
  const box = withTrap(await TaskSandbox.create());
  const path = "ws/.auwai/workspace/manifest.json";
  const manifest = JSON.parse(box.read(path));
  manifest.repos[0].base = `--output=${box.path("outside/made")}`;
  for (const url of [`--upload-pack=${box.path("trap")}`, `ext::${box.path("trap")}`])
    manifest.repos.push({ name: `clone${manifest.repos.length}`, path: `clone${manifest.repos.length}`, url });
  box.write(path, JSON.stringify(manifest));
  expect((await box.call("workspace.sync", {})).repos.map(({ result }) => result)).toEqual([
    "local",
    "failed",
    "failed",
  ]);
  await box.refusal("task.start", { id: await box.task("true", { repo: ["api"] }) });
  expectUntouched(box);
});
