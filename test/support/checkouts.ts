// Workspaces and notes that lie inside a checkout, where git can delete them.
import { lstatSync, readdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { expect } from "vitest";
import { TaskSandbox } from "./tasks.ts";

export class CheckoutSandbox extends TaskSandbox {
  /** The workspace "demo" at `path`, with a finding, and a task whose worktree has uncommitted work. */
  async fill(path: string, settings = {}) {
    await this.call("persona.create", { name: "shell", command: "sh" });
    await this.call("workspace.init", { path, name: "demo", persona: "shell", repo: ["api"], ...settings });
    await this.call("finding.post", { title: "Learned" });
    await this.run(await this.task("echo done > done.txt"));
    this.write(`${await this.worktree()}/draft.txt`, "draft");
  }

  /** As an earlier Auwai left it: the workspace outer/ws is a plain folder in the checkout outer. */
  static async withPlainWorkspace(settings = {}, prepare = (_box: CheckoutSandbox) => {}) {
    const box = new CheckoutSandbox();
    box.repo("api");
    prepare(box);
    await box.fill("outer/ws", settings);
    await box.moveWorktreesInto("outer/ws");
    box.repo("outer");
    return box;
  }

  /** As an earlier Auwai laid them out: the worktrees are in the default target itself. */
  async moveWorktreesInto(root: string) {
    const link = this.path(root, ".auwai/target/worktrees");
    const standIn = realpathSync(link);
    rmSync(link);
    rmSync(this.path(root, ".auwai/workspace/target.json"));
    renameSync(standIn, link);
    await this.json(["task", "list"]);
    return link;
  }

  async worktree(workspace?: string) {
    return (await this.call("task.show", { id: "demo-1", workspace })).worktrees[0].path;
  }

  async titles(workspace?: string) {
    return (await this.call("finding.list", { workspace })).findings.map(({ title }) => title).sort();
  }

  async expectWhole(workspace?: string) {
    expect(await this.titles(workspace)).toEqual(["Learned"]);
    const worktree = await this.worktree(workspace);
    expect(this.git(worktree, "status", "--short", "--branch")).toMatch(/^## demo\/\S+\n\?\? draft.txt$/);
    expect((await this.call("task.logs", { id: "demo-1", workspace })).events).not.toEqual([]);
  }

  isLink(path: string) {
    return lstatSync(this.path(path), { throwIfNoEntry: false })?.isSymbolicLink() === true;
  }

  keptIn(checkout: string) {
    return readdirSync(this.path(checkout, ".git/auwai"));
  }
}
