import { expect, test } from "vitest";
import { createHost } from "../../src/base/host.ts";
import { createTask } from "../../src/tasks/editing.ts";
import { findWorkspace } from "../../src/workspace/lookup.ts";
import { TaskSandbox } from "../support/tasks.ts";
import { connect } from "./client.ts";

test("1,000 long tasks come as compact rows, and a long description in pages", async () => {
  const box = await TaskSandbox.create();
  const host = createHost({ cwd: box.root, env: box.env });
  const workspace = findWorkspace(host, "demo");
  for (let index = 0; index < 1000; index++)
    createTask(workspace, { title: "語".repeat(1000), description: "x".repeat(2000) });
  host.databases.closeAll();
  const { call, pages } = await connect(box, { name: "claude-code" });

  const listed = await pages("task_list");
  const firstRows = listed[0].split("\n").length - 1;
  expect(listed[0]).toMatch(new RegExp(`\n=== ${1000 - firstRows} more tasks\\. Next: .*"cursor": ${firstRows}$`));
  expect(listed.join("\n").match(/^demo-\d+/gm)).toEqual(Array.from({ length: 1000 }, (_, at) => `demo-${at + 1}`));

  const desc = "😀".repeat(20_000);
  expect(await call("task_update", { id: "demo-1", desc })).toContain('Next: task_start {"id":"demo-1"}');
  const shown = await pages("task_show", { id: "demo-1" });
  expect(shown.join("").match(/😀/gu)).toHaveLength(20_000);
});
