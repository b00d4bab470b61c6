import { chmodSync, existsSync } from "node:fs";
import { expect, test } from "vitest";
import { Sandbox } from "../../support/sandbox.ts";
import { serve } from "../../support/server.ts";
import { TaskSandbox } from "../../support/tasks.ts";

const CREATE = { name: "made" };
const MCP_CALL = { jsonrpc: "2.0", id: 1, method: "tools/list" };
const PRIVATE = [
  ["POST", "/api/workspace.create", CREATE],
  ["POST", "/api/jobs", { operation: "workspace.create", input: CREATE }],
  ["POST", "/mcp", MCP_CALL],
  ["GET", "/api/events"],
  ["GET", "/api/jobs"],
  ["DELETE", "/api/jobs/1"],
  ["GET", "/api/openapi.json"],
  ["GET", "/api/no/such/route"],
] as const;
const PUBLIC = [
  ["GET", "/"],
  ["GET", "/w/demo/board"],
  ["GET", "/assets/index.html"],
  ["POST", "/ticket", '"x"'],
  ["OPTIONS", "/api/task.list"],
] as const;

test("a request without the token, or from another site, is refused on every route and changes nothing", async () => {
  const box = new Sandbox();
  const { url, token, send, call } = await serve(box);
  const { host, port } = new URL(url);
  expect(host).toBe(`127.0.0.1:${port}`);
  const statuses = async (routes, headers) =>
    new Set(
      await Promise.all(routes.map(async ([method, path, body]) => (await send(method, path, body, headers)).status)),
    );

  for (const authorization of [null, "Bearer wrong", `Bearer ${token}x`, token, "Bearer "]) {
    expect(await statuses(PRIVATE, { authorization, cookie: `token=${token}` })).toEqual(new Set([401]));
  }
  expect((await send("GET", `/api/jobs?token=${token}`, undefined, { authorization: null })).status).toBe(401);
  const foreign = [
    { host: `example.invalid:${port}` },
    { host: `localhost.example.invalid:${port}` },
    { origin: "https://example.invalid" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
  ];
  for (const headers of foreign) expect(await statuses([...PRIVATE, ...PUBLIC], headers)).toEqual(new Set([403]));
  for (const type of ["text/plain", "application/x-www-form-urlencoded", "text/plain; application/json", null]) {
    expect(await statuses(PRIVATE.slice(0, 3), { "content-type": type })).toEqual(new Set([415]));
  }
  expect(await call("workspace.list")).toEqual({ workspaces: [] });

  // As through a tunnel, whose port is not the server's.
  const own = { host: "localhost:9", origin: "http://localhost:9" };
  expect((await send("POST", "/api/workspace.create", CREATE, own)).status).toBe(200);
});

test("bodies are limited, the page has a policy and needs nothing from elsewhere, and only built files are served", async () => {
  const { send, call } = await serve(new Sandbox());
  const huge = { ...CREATE, desc: "x".repeat(2 * 2 ** 20) };
  for (const headers of [{}, { "transfer-encoding": "chunked" }]) {
    for (const path of ["/api/workspace.create", "/mcp", "/ticket"]) {
      expect(await send("POST", path, huge, { ...headers, connection: "keep-alive" })).toMatchObject({
        status: 413,
        body: { error: { code: "invalid" } },
      });
    }
  }
  expect(await call("workspace.list")).toEqual({ workspaces: [] });

  expect((await send("GET", `/w/demo/search?q=${"x".repeat(100_000)}`)).status).toBe(200);
  const page = await send("GET", "/w/demo/tasks/demo-1", undefined, { authorization: null });
  expect(page.headers["content-security-policy"]).toMatch(
    /script-src 'self';.*default-src 'none'.*frame-ancestors 'none'/,
  );
  expect(page.headers["content-security-policy"]).not.toContain("unsafe");
  const files = [...page.body.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, path]) => path);
  expect(files.length).toBeGreaterThan(1);
  for (const path of files) expect((await send("GET", path)).headers["cache-control"], path).toContain("immutable");
  for (const path of ["/assets/..%2fcli.js", "/assets/%2e%2e%2f%2e%2e%2fpackage.json", "/assets/"]) {
    expect(await send("GET", path), path).toMatchObject({
      status: 404,
      headers: { "x-content-type-options": "nosniff" },
    });
  }
});

test("a chosen token and host name work, and agents never get the token", async () => {
  const box = await TaskSandbox.create();
  const env = { AUWAI_TOKEN: "a-token-of-my-own-choice" };
  const { token, send, call } = await serve(box, { args: ["serve", "--allow-host", "Auwai.Example"], env });
  expect(token).toBe(env.AUWAI_TOKEN);
  const proxied = { host: "auwai.example", origin: "https://auwai.example" };
  expect((await send("GET", "/api/jobs", undefined, proxied)).status).toBe(200);

  await call("task.start", { id: await box.task("env > ~/variables"), wait: true });
  expect(box.read("variables")).toContain("AUWAI_TASK=demo-1");
  expect(box.read("variables")).not.toContain(token);

  const weak = await box.cli(["serve", "--port", "0"], { env: { AUWAI_TOKEN: "short" } });
  expect([weak.status, weak.stderr]).toEqual([2, expect.stringContaining("AUWAI_TOKEN must be 16")]);
});

test("a browser is opened with a ticket that works once, not with the token", async () => {
  const box = new Sandbox();
  chmodSync(box.write("bin/browser", '#!/bin/sh\necho "$1" > ~/address; mv ~/address ~/opened'), 0o755);
  const { url, token, send } = await serve(box, { args: ["serve", "--open"], env: { BROWSER: "browser" } });
  await expect.poll(() => existsSync(box.path("opened"))).toBe(true);
  const [start, ticket] = box.read("opened").trim().split("#ticket=");
  expect([start, ticket.includes(token)]).toEqual([`${url}/`, false]);

  const redeem = (code: string) => send("POST", "/ticket", JSON.stringify(code), { authorization: null });
  expect((await redeem("guess")).status).toBe(401);
  expect((await redeem(ticket)).body).toEqual({ token });
  expect((await redeem(ticket)).status).toBe(401);
});
