import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, test } from "vitest";
import { serve } from "../../support/server.ts";
import { TaskSandbox } from "../../support/tasks.ts";

test("MCP clients of both eras read and act over HTTP, as the user whatever their headers claim", async () => {
  const box = await TaskSandbox.create({ api: { "legacy.txt": "Old words\n", "auto.txt": "New words\n" } });
  await box.call("workspace.create", { name: "other" });
  const { url, token, send, stop } = await serve(box);

  for (const mode of ["legacy", "auto"] as const) {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    const headers = { Authorization: `Bearer ${token}`, AUWAI_SESSION: "demo-1.1" };
    await client.connect(
      new StreamableHTTPClientTransport(new URL(`${url}/mcp?workspace=demo`), { requestInit: { headers } }),
    );
    expect(client.getProtocolEra()).toBe(mode === "auto" ? "modern" : mode);
    const use = async (name: string, input: Record<string, unknown>) =>
      (await client.callTool({ name, arguments: input })).content[0].text;
    expect(await use("read", { refs: [`api:${mode}.txt`] })).toContain(" words");
    expect(await use("task_create", { title: mode })).toContain("demo-");
    await client.close();
  }
  expect((await send("GET", "/mcp")).status).toBe(405);
  expect((await send("POST", "/mcp", "{", { accept: "application/json, text/event-stream" })).status).toBe(400);
  await stop();

  expect((await box.call("task.list", { workspace: "demo" })).tasks).toMatchObject([
    { title: "legacy", parent: null },
    { title: "auto" },
  ]);
  expect((await box.call("workspace.fullread.status", { workspace: "demo" })).coverage).toMatchObject({
    chunks: 2,
    served: 2,
  });
});
