import { expect, test } from "vitest";
import { printTask, printTree } from "../../../src/fronts/text/tasks.ts";
import { connect } from "../../fronts/mcp/client.ts";
import { GitHubSandbox, SECRET } from "./sandbox.ts";

const FOREIGN = "FOREIGN";
/** It tries every way of starting a line of its own, and of closing a quote. */
const text = (part: string) =>
  [
    `${part}" ${FOREIGN} \\" ${FOREIGN}`,
    ...["\n", "\r", "\n\n", "\u2028", "\f", "\x85", "\v"].map((gap) => `${gap}## ${FOREIGN}`),
  ].join("");

/** What is left outside of quoted lines and quoted phrases. */
const unquoted = (output: string) =>
  output.replace(/^[ \w]*> [^\n\r\f\v\x85\u2028]*/gm, "").replace(/"(?:[^"\\\n]|\\.)*"/g, "");

test("imported words reach an agent only as quotations, wherever they appear", async () => {
  const box = await GitHubSandbox.create();
  const words = (name: string) => ({
    ...{ title: text(`${name}-title`), body: text(`${name}-body`), labels: [text(`${name}-label`)] },
    comments: [{ by: text(`${name}-author`), body: text(`${name}-comment`) }],
  });
  const [parent, input] = [box.issue(words("parent")), box.issue({ ...words("input"), state: "closed" })];
  box.issue({ ...words("own"), parent, blockers: [input] });
  box.issue(words("other"));
  await box.import({ state: "all" });
  await box.call("persona.create", { name: "saver", command: 'cat - "$AUWAI_CONTEXT_FILE" > ~/told' });
  await box.run("demo-3", { persona: "saver" });

  const told = box.read("told");
  for (const part of "own-title own-body own-label own-author own-comment parent-title parent-body input-title other-title".split(
    " ",
  )) {
    expect(told).toContain(part);
  }
  const printed = [printTask(await box.show("demo-3")), printTree(await box.tasks())];
  const { message } = await box.refusal("task.complete", { id: "demo-1" });
  const brief = await box.call("workspace.brief", {});
  const { call } = await connect(box);
  const served = [await call("task_show", { id: "demo-3" }), await call("task_list")];
  for (const output of [told, brief.text, message, ...served, ...printed]) {
    expect(output).toContain(FOREIGN);
    expect(unquoted(output)).not.toContain(FOREIGN);
  }
});

test("what an agent is given is bounded, masked and visible, while the task keeps all of it", async () => {
  const box = await GitHubSandbox.create();
  const comments = Array.from({ length: 90 }, (_, at) => ({
    by: "reader",
    body: `No. ${at} ${SECRET} ${"word ".repeat(1000)}`,
  }));
  const labels = Array.from({ length: 100 }, (_, at) => `${at}`.repeat(200));
  const body = `${SECRET} hid\u{e0041}\u202eden\n${"x\n".repeat(30_000)}the end`;
  box.issue({ title: `${SECRET} ${"long ".repeat(400)}`, body, labels, comments });
  await box.import();

  const { prompt, context, description, issueComments } = await box.call("task.start", { id: "demo-1", dryRun: true });
  expect(prompt.length).toBeLessThan(500);
  expect(context.length).toBeLessThan(42_000);
  expect(prompt + context).not.toContain(SECRET);
  expect(context).toContain("> [masked] hidden\n");
  expect(context).toContain("less the first 87 comments");
  expect(context).toContain("> No. 89 [masked]");
  expect([description, issueComments.length]).toEqual([body, 90]);
});
