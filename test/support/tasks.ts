import { Sandbox } from "./sandbox.ts";

/** The workspace "demo", whose persona runs each task's title as a shell script. */
export class TaskSandbox extends Sandbox {
  static async create(repos: Parameters<Sandbox["workspace"]>[0] = { api: undefined }, settings = {}) {
    const box = new TaskSandbox();
    await box.call("persona.create", { name: "shell", command: "sh" });
    await box.workspace(repos, { persona: "shell", ...settings });
    return box;
  }

  async task(title: string, fields = {}) {
    return (await this.call("task.create", { title, ...fields })).id;
  }

  run(id: string, options = {}) {
    return this.call("task.start", { id, wait: true, ...options });
  }

  async finish(id: string) {
    await this.run(id);
    return this.call("task.complete", { id });
  }

  show(id: string) {
    return this.call("task.show", { id });
  }

  branches(repo = "api") {
    return this.git(repo, "branch", "--format=%(refname:short)").split("\n");
  }
}
