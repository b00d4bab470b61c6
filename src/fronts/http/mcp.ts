// One MCP request, answered by a server of its own. Nothing is kept between requests, so any thread can take the next.
import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Caller } from "../../ops/index.ts";
import { createServer } from "../mcp/index.ts";
import type { McpCall, Reply } from "./messages.ts";

/**
 * Who is calling follows from the server's own variables, never from the request.
 * Resolves when its operation has ended, which may be after `deliver`.
 */
export async function answerMcp(
  { cwd, env, warn }: Caller,
  { url, headers, body }: McpCall["mcp"],
  deliver: (reply: Reply) => Promise<void>,
  shutdown: AbortSignal,
): Promise<void> {
  const workspace = new URL(url).searchParams.get("workspace") || undefined;
  const calls: Array<Promise<unknown>> = [];
  const flushed = (): Promise<void> => delivery;
  const handler = createMcpHandler(
    () => createServer({ cwd, env, warn, workspace, shutdown, flushed, track: (call) => calls.push(call) }),
    // A reply is passed on whole, so there can be no stream that stays open.
    { maxSubscriptions: 0, keepAliveMs: 0 },
  );
  const delivery = handler.fetch(new Request(url, { method: "POST", headers, body })).then(async (response) => {
    const type = response.headers.get("content-type") ?? "application/json";
    await deliver({ status: response.status, type, body: await response.text() });
  });
  try {
    await delivery;
  } finally {
    await Promise.all(calls);
    await handler.close();
  }
}
