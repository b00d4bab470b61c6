// Requests past each limit, to a server under caps on memory and processor time.
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/base/sqlite-binding.ts";
import { Sandbox } from "../support/sandbox.ts";
import { listenTo } from "../support/server.ts";
import { capped } from "./caps.ts";

// The requests below each limit are carried out, and that takes more time than a refusal.
const serve = (box: Sandbox) => listenTo(capped(box, ["serve", "--port", "0", "--json"], 120));
const times = <T>(length: number, make: () => T) => Array.from({ length }, make);
const busy = (text: string) => ({ status: 503, body: { error: { message: expect.stringContaining(text) } } });

test("a request's body and headers", async () => {
  const { send, call } = await serve(new Sandbox());
  expect((await send("POST", "/api/workspace.create", { name: "x".repeat(2 * 2 ** 20) })).status).toBe(413);
  const padded = (size: number) => send("POST", "/api/workspace.list", {}, { padding: "x".repeat(size) });
  expect((await padded(2 ** 20 - 1000)).status).toBe(200);
  expect((await padded(2 ** 20)).status).toBe(431);
  expect(await call("workspace.list")).toEqual({ workspaces: [] });
});

test("a file that is shown", async () => {
  const box = new Sandbox();
  await box.workspace({ api: { "long.txt": `${"word ".repeat(19)}ends\n`.repeat(80_001) } });
  const { send, call } = await serve(box);
  expect(await send("POST", "/api/workspace.view", { ref: "api:long.txt" })).toMatchObject({
    status: 422,
    body: { error: { message: expect.stringContaining("api:long.txt") } },
  });
  expect((await call("workspace.view", { ref: "api:long.txt:1-1000" })).text).toHaveLength(100_000);
});

test("streams at once", async () => {
  const { open, send } = await serve(new Sandbox());
  const streams = await Promise.all(times(200, () => open("GET", "/api/events")));
  expect(streams.map(({ statusCode }) => statusCode)).toEqual(times(200, () => 200));
  expect(await send("GET", "/api/events")).toMatchObject(busy("200 event streams"));
  for (const stream of streams) stream.destroy();
  await expect.poll(async () => (await open("GET", "/api/events")).destroy().statusCode).toBe(200);
});

test("jobs and calls at once", async () => {
  const box = new Sandbox();
  await box.call("persona.list", {});
  const { send, call } = await serve(box);
  // Until this ends, no call that writes can.
  const holder = connect(box.path("home/home.sqlite"), 60_000);
  onTestFinished(() => holder.close());
  holder.exec("BEGIN IMMEDIATE");

  const input = { name: "mine", command: "true" };
  const job = () => send("POST", "/api/jobs", { operation: "persona.create", input });
  expect((await Promise.all(times(100, job))).map(({ status }) => status)).toEqual(times(100, () => 202));
  expect(await job()).toMatchObject(busy("100 jobs"));
  // Each job is a call too.
  const calls = times(901, () => send("POST", "/api/persona.create", input));
  expect(await Promise.race(calls)).toMatchObject(busy("1,000 calls"));

  holder.exec("ROLLBACK");
  expect((await Promise.all(calls)).filter(({ status }) => status === 503)).toHaveLength(1);
  expect(await call("persona.show", { name: "mine" })).toMatchObject(input);
});
