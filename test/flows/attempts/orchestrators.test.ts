import { expect, test } from "vitest";
import { AgentSandbox } from "../../support/agents.ts";
import { AWAIT_GO } from "../../support/tasks.ts";

const create = (title: string, more = {}) => `tool task_create ${JSON.stringify({ title, persona: "shell", ...more })}`;
const start = (id: string) => `tool task_start {"id":"${id}"}`;

test("an orchestrator starts children, is woken with their results, and ends with their code", async () => {
  const box = await AgentSandbox.withAgent();
  box.env.LOGIN = "the user's";
  const script = [
    "write plan.txt",
    create('until [ -e ~/go ]; do sleep 0.02; done; cp plan.txt a.txt; echo "$LOGIN login"'),
    create("cp a.txt b.txt", { dependsOn: ["demo-2"] }),
    start("demo-2"),
  ];
  const { id, branch } = await box.begin(script.join(" ; "), { canDecompose: true, check: "test -f b.txt" });
  await expect
    .poll(async () => (await box.call("task.logs", { id })).events.at(-1))
    .toMatchObject({ tasks: ["demo-2"] });
  expect((await box.show(id)).status).toBe("working");
  box.write("go", "");

  expect(await box.settled(id)).toMatchObject({ reason: "review", lastCheck: { passed: true } });
  expect(box.prompts()[1]).toContain("- demo-2 is paused for review.\n  > the user's login\n");
  expect(box.prompts()).toHaveLength(3);
  expect(box.files(branch)).toEqual(["README.md", "a.txt", "b.txt", "plan.txt"]);
  expect((await box.call("task.list", { status: "complete" })).tasks).toHaveLength(2);
});

test("an orchestrator is handed the conflicts between its children", async () => {
  const box = await AgentSandbox.withAgent();
  const children = [create("echo one > a.txt"), create("echo two > a.txt"), start("demo-2"), start("demo-3")];
  const task = await box.run(await box.task(children.join(" ; "), { canDecompose: true }));
  expect(task.reason).toBe("review");
  expect(box.git("api", "show", `${task.branch}:a.txt`)).toBe("resolved");
  expect((await box.call("task.complete", { id: task.id })).status).toBe("complete");
});

test("a child's result outlasts an orchestrator that fails to wake", async () => {
  const box = await AgentSandbox.withAgent();
  const { id } = await box.begin(`${create(AWAIT_GO)} ; ${start("demo-2")}`, { canDecompose: true });
  await expect.poll(async () => (await box.call("task.logs", { id })).events.at(-1).type).toBe("waiting");
  box.write("fault", "crash");
  box.write("go", "");
  expect((await box.settled(id)).status).toBe("failed");
  box.write("fault", "");
  await box.call("task.resume", { id, wait: true });
  expect((await box.show("demo-2")).status).toBe("complete");
});
