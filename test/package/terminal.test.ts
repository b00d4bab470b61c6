import { chmodSync, existsSync } from "node:fs";
import { expect, test } from "vitest";
import which from "which";
import { CLI, Sandbox } from "../support/sandbox.ts";
import { shellIn } from "../support/shell.ts";
import { openTerminal } from "./terminal.ts";

const SHELLS = {
  bash: { flags: ["--norc"], setup: 'eval "$(auwai completion bash)"' },
  zsh: { flags: ["-f"], setup: 'autoload -U compinit; compinit -u; eval "$(auwai completion zsh)"' },
  fish: { flags: ["--no-config"], setup: "auwai completion fish | source" },
};

/** Keys, and the arguments that the program must then get. */
const COMPLETIONS = {
  "works\tfullr\tve\t": "workspace fullread verify",
  "task list --rea\t--status not\t": "task list --ready --status not_started",
  "task start d\t--persona sen\t--env lo\t": "task start demo-1 --persona senior-reviewer --env local",
  "task show 認\t": "task show 認証-1",
  "task create T --workspace=de\t--repo s\t--depends-on x,d\t":
    "task create T --workspace=demo --repo server --depends-on x,demo-1",
  'workspace fullread read --workspace "demo" --segment r\t':
    "workspace fullread read --workspace demo --segment read-1",
  "finding resolve --workspace demo F\t": "finding resolve --workspace demo F1",
  "workspace record --batch fin\t": "workspace record --batch findings.jsonl",
  "persona create sen\t": "persona create sen",
};

test.each(Object.keys(SHELLS))(
  "%s completes commands, flags, ids and files, and runs no user's text",
  async (shell) => {
    const box = new Sandbox();
    const hostile = "$(touch pwned) `touch pwned` (touch pwned) a:b \\ \x1b[31m";
    await box.workspace({ server: undefined }, { desc: hostile });
    await box.call("task.create", { title: hostile });
    await box.call("finding.post", { title: hostile });
    await box.call("workspace.fullread.plan", {});
    await box.call("workspace.create", { name: "認証" });
    await box.call("task.create", { title: "Other", workspace: "認証" });
    box.write("findings.jsonl", "");
    const echoing = `#!/bin/sh\ncase $1 in completion | __complete) exec node "${CLI}" "$@" ;; esac\necho "got: $*."\n`;
    chmodSync(box.write("bin/auwai", echoing), 0o755);

    const terminal = openTerminal(box, [which.sync(shell), ...SHELLS[shell].flags]);
    terminal.type(`${SHELLS[shell].setup}; auwai ready\n`);
    await terminal.shows(/got: ready/);
    for (const [keys, args] of Object.entries(COMPLETIONS)) {
      terminal.type(`auwai ${keys}\n`);
      await terminal.shows(new RegExp(`got: ${args}\\.`));
    }
    terminal.type("auwai task list \t\t");
    await terminal.shows(shell === "bash" ? /^demo +認証|^認証 +demo/m : /demo .*touch pwned/);
    expect(existsSync(box.path("pwned"))).toBe(false);
  },
);

test("a terminal gets fitted tables and colour; NO_COLOR takes the colour, and a pipe both", async () => {
  const box = new Sandbox();
  shellIn(box);
  await box.workspace({ api: undefined });
  await box.call("task.create", { title: "Expire the session tokens after thirty minutes \x1b[44m" });
  await box.call("task.complete", { id: "demo-1" });
  const terminal = openTerminal(box, [which.sync("bash"), "--norc"], 50);
  const run = (line: string, mark: string) => {
    terminal.type(`clear; ${line}; echo ${mark}$?\n`);
    return terminal.shows(new RegExp(`^${mark}\\d`, "m"));
  };

  const plain = await run("NO_COLOR=1 auwai task list; NO_COLOR=1 auwai task lst", "A");
  expect(plain).toContain(`demo-1  complete  Expire the session tokens\n${" ".repeat(18)}after thirty minutes ␛[44m\n`);
  expect(plain).not.toContain("\x1b");
  const coloured = await run("auwai task list; auwai task lst", "B");
  for (const painted of ["\x1b[32mcomplete", "\x1b[31merror:"]) expect(coloured).toContain(painted);
  await run("auwai task list > out.txt", "C");
  expect(box.read("out.txt")).toBe("demo-1  complete  Expire the session tokens after thirty minutes ␛[44m\n");
});
