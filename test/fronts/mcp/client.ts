// The official client, on the built program's standard input and output.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { CLI, type Sandbox } from "../../support/sandbox.ts";

export async function connect(
  box: Sandbox,
  { name = "test", cwd = box.root, args = [], env = {}, options = {}, command = [process.execPath, CLI, "mcp"] } = {},
) {
  const client = new Client({ name, version: "1" }, options);
  const [program, ...words] = [...command, ...args];
  await client.connect(new StdioClientTransport({ command: program, args: words, cwd, env: { ...box.env, ...env } }));
  onTestFinished(() => client.close());

  const send = async (tool: string, input: object, isError: boolean) => {
    const result = await client.callTool({ name: tool, arguments: { ...input } });
    const [{ text }] = result.content as [{ type: "text"; text: string }];
    expect(result.isError ?? false, text).toBe(isError);
    expect(result.content).toHaveLength(1);
    expect(result.structuredContent).toBeUndefined();
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(
      name === "claude-code" || args.includes("24000") ? 24_000 : 8000,
    );
    expect(text.split("\n").length).toBeLessThanOrEqual(1500);
    return text;
  };
  const call = (tool: string, input = {}) => send(tool, input, false);
  return {
    client,
    call,
    refusal: (tool: string, input = {}) => send(tool, input, true),
    /** Follows the cursor to the end. */
    async pages(tool: string, input = {}) {
      const pages = [await call(tool, input)];
      for (;;) {
        const cursor = pages.at(-1).match(/\n=== .*"cursor": (\d+).*\n?$/)?.[1];
        if (cursor === undefined) return pages;
        pages.push(await call(tool, { ...input, cursor: Number(cursor) }));
      }
    },
  };
}
