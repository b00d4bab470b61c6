// The built server, in a process of its own.
import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { createParser } from "eventsource-parser";
import { expect, onTestFinished } from "vitest";
import type { Sandbox } from "./sandbox.ts";

export function serve(box: Sandbox, { args = ["serve"], env = {}, cwd = "." } = {}) {
  return listenTo(box.spawn([...args, "--port", "0", "--json"], { env, cwd }));
}

export async function listenTo(child) {
  const closed = once(child, "close");
  const stop = async () => {
    child.kill("SIGINT");
    return (await closed)[0];
  };
  onTestFinished(stop);
  const printed: string[] = [];
  const lines = createInterface({ input: child.stdout }).on("line", (line) => printed.push(line));
  await Promise.race([once(lines, "line"), closed]);
  const result = JSON.parse(printed[0]);
  const { url, token } = result.server ?? result;
  expect(url, printed[0]).toBeDefined();

  /** Unlike fetch, it sends any header as it is given. A header that is null is left out. */
  const open = async (method: string, path: string, body?: unknown, changes = {}) => {
    const all = { authorization: `Bearer ${token}`, "content-type": "application/json", ...changes };
    const headers = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null));
    const sent = request(url, { method, path, headers, agent: false });
    sent.on("error", () => {}).end(typeof body === "string" ? body : JSON.stringify(body));
    return (await once(sent, "response"))[0];
  };
  const send = async (...args: Parameters<typeof open>) => {
    const response = await open(...args);
    const content = await text(response);
    const isJson = content !== "" && response.headers["content-type"]?.includes("json");
    return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(content) : content };
  };
  const call = async (name: string, input = {}) => {
    const { status, body } = await send("POST", `/api/${name}`, input);
    expect(status, JSON.stringify(body)).toBeLessThan(300);
    return body;
  };

  /** Follows the event stream. `next` waits for a matching event, and forgets all up to it. */
  const follow = async () => {
    const events = [];
    const { feed } = createParser({ onEvent: ({ data }) => events.push(JSON.parse(data)) });
    (await open("GET", "/api/events"))
      .setEncoding("utf8")
      .on("error", () => {})
      .on("data", feed);
    const next = async (wanted: object) => {
      await expect.poll(() => events, { interval: 10 }).toContainEqual(expect.objectContaining(wanted));
      return events.splice(0, events.findIndex((event) => expect.objectContaining(wanted).asymmetricMatch(event)) + 1);
    };
    await next({ type: "ready" });
    return { next };
  };
  return { url, token, result, printed, stop, open, send, call, follow };
}
