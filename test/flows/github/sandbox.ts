import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { TaskSandbox } from "../../support/tasks.ts";
import { MockGitHub } from "./mock.ts";

export const TOKEN = "a-made-up-token-0123456789";
/** Shaped like a real one, so that it is masked. */
export const SECRET = `ghp_${"Zx9".repeat(12)}`;

export async function startMock() {
  const github = await new MockGitHub().listen();
  onTestFinished(() => github.close());
  return github;
}

/** The workspace "demo", and a mock with the repository acme/api. Git may reach only folders, and `gh` is a script. */
export class GitHubSandbox extends TaskSandbox {
  github: MockGitHub;
  api: ReturnType<MockGitHub["repo"]>;

  static async create(repos = {}, settings = {}) {
    const box = new GitHubSandbox();
    Object.assign(box.env, { GH_ENTERPRISE_TOKEN: TOKEN, GIT_ALLOW_PROTOCOL: "file" });
    box.gh("exit 1");
    box.github = await startMock();
    box.api = box.github.repo("acme/api");
    await box.workspace(repos, settings);
    return box;
  }

  gh(script: string) {
    chmodSync(this.write("bin/gh", `#!/bin/sh\n${script}\n`), 0o755);
  }

  issue(fields = {}, repo = this.api) {
    return this.github.issue(repo, fields);
  }

  importing(input = {}) {
    return ["import.github", { repository: "acme/api", apiUrl: this.github.url, ...input }] as const;
  }

  import(input = {}) {
    this.github.calls.length = 0;
    return this.call(...this.importing(input));
  }

  async tasks() {
    return (await this.call("task.list", {})).tasks;
  }

  /** For each task: its id, then "in PARENT" and "after DEPENDENCY". */
  async shape() {
    return (await this.tasks()).map(({ id, parent, dependsOn }) =>
      [id, parent && `in ${parent}`, ...dependsOn.map((other) => `after ${other}`)].filter(Boolean).join(" "),
    );
  }

  /** The requests about single issues. */
  details() {
    return this.github.calls.flatMap(({ path }) => /issues\/(\d.*)/.exec(path)?.[1] ?? []).sort();
  }

  filesHolding(text: string) {
    return readdirSync(this.root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name))
      .filter((path) => readFileSync(path).includes(text));
  }
}
