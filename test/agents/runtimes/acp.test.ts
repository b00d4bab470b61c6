import { describe, expect, test } from "vitest";
import { play, tool, toolUpdate, turns } from "./play.ts";

const used = (tokens, amount?) => ({
  update: { sessionUpdate: "usage_update", used: tokens, size: 9999, cost: amount && { amount, currency: "USD" } },
});
const ended = (stopReason, totalTokens?) => ({
  result: { stopReason, usage: totalTokens && { totalTokens, inputTokens: totalTokens, outputTokens: 0 } },
});
const fetching = (toolCallId) => ({ toolCallId, kind: "fetch", title: `Fetch ${toolCallId}` });

test("servers are passed on, and a message that came meanwhile gets a turn of its own", async () => {
  const messages = ["/etc is wrong too"];
  const script = {
    capabilities: { mcpCapabilities: { http: true } },
    ...turns([{ say: "First." }], [{ say: "Second." }]),
  };
  const { calls, prompts, end } = await play(script, {
    followUp: () => messages.shift(),
    servers: [
      { name: "auwai", program: "/bin/auwai", args: ["mcp"], variables: { A: "1" } },
      { name: "docs", url: "http://docs.invalid/mcp", headers: { B: "2" } },
    ],
  });
  expect(calls("session/new")[0].mcpServers).toEqual([
    { name: "auwai", command: "/bin/auwai", args: ["mcp"], env: [{ name: "A", value: "1" }] },
    { name: "docs", type: "http", url: "http://docs.invalid/mcp", headers: [{ name: "B", value: "2" }] },
  ]);
  expect(prompts).toEqual([["The context", "The prompt"], ["Task: /etc is wrong too"]]);
  expect(end).toEqual({ outcome: "review", summary: "Second." });
});

test.each([
  [{ initialize: [[{ result: { protocolVersion: 7 } }]] }, "version 7"],
  [{}, "docs over HTTP"],
])("an agent that cannot do what is needed gets no prompt", async (script, reason) => {
  const { end, prompts } = await play(script, { servers: [{ name: "docs", url: "http://docs.invalid", headers: {} }] });
  expect(end).toMatchObject({ outcome: "failed", summary: expect.stringContaining(reason) });
  expect(prompts).toEqual([]);
});

test("a model that the agent refuses is named, with those that it offers", async () => {
  const options = [{ value: "small", name: "Small" }];
  const option = { id: "llm", name: "Model", category: "model", type: "select", currentValue: "small", options };
  const script = {
    "session/new": [[{ result: { sessionId: "new", configOptions: [option] } }]],
    "session/set_config_option": [[{ error: { code: -32602, message: "Invalid params" } }]],
  };
  const { end, calls } = await play(script, { agent: { model: "huge" } });
  expect(calls("session/set_config_option")).toMatchObject([{ configId: "llm", value: "huge" }]);
  expect(end.summary).toMatch(/does not take the model huge.*one of small/s);
});

describe("history", () => {
  const history = { id: "old", recap: "The recap", usage: { tokens: 500, cost: 0.1 + 0.2 } };

  test("is resumed with its context, and only the cost since then is reported", async () => {
    const capabilities = { loadSession: true, sessionCapabilities: { resume: {}, systemPrompt: {} } };
    const { calls, prompts, events, reports } = await play(
      { capabilities, ...turns([used(10, 0.3), used(10, 0.5)]) },
      { history },
    );
    expect(calls("session/resume")).toMatchObject([
      { sessionId: "old", systemPrompt: { content: [{ text: "The context" }] } },
    ]);
    expect(prompts).toEqual([["The prompt"]]);
    expect(events).toEqual([{ type: "agent_session", id: "old", resumed: true }]);
    expect(reports.map(({ cost }) => cost)).toEqual([0, 0.2]);
  });

  test("is loaded without its replay being recorded or counted", async () => {
    const { prompts, events, reports, heartbeats } = await play(
      {
        capabilities: { loadSession: true },
        "session/load": [[{ say: "Long ago" }, used(500, 0.3)]],
        ...turns([used(10, 0.1)]),
      },
      { history },
    );
    expect(prompts).toEqual([["The context", "The prompt"]]);
    expect(events).toEqual([{ type: "agent_session", id: "old", resumed: true }]);
    expect(reports).toEqual([{ tokens: 10, cost: 0.1 }]);
    expect(heartbeats).toBe(3);
  });

  test("gives way to the recap when the agent has lost it", async () => {
    const lost = { "session/load": [[{ error: { code: -32002, message: "No such session" } }]] };
    const { prompts, events, reports } = await play(
      { capabilities: { loadSession: true }, ...lost, ...turns([used(10, 0.5)]) },
      { history },
    );
    expect(prompts).toEqual([["The context", "The recap", "The prompt"]]);
    expect(events).toContainEqual({ type: "agent_session", id: "new", resumed: false });
    expect(reports).toEqual([{ tokens: 10, cost: 0.5 }]);
  });

  test("gives way too when Codex finds that out only at the prompt", async () => {
    const error = { code: -32603, message: "Internal error", data: { details: "thread not found: old" } };
    const script = { capabilities: { loadSession: true }, ...turns([{ error }], [{ say: "Done." }]) };
    const { prompts, end } = await play(script, { history, agent: { profile: "codex" } });
    expect(prompts[1]).toEqual(["The context", "The recap", "The prompt"]);
    expect(end.outcome).toBe("review");
  });
});

test("tokens grow with each call of the model, once, and are corrected when the turn ends", async () => {
  const round = (id) => [tool(id, { title: "Look" }), toolUpdate(id, { status: "completed" })];
  const messages = ["More"];
  const { reports } = await play(
    turns(
      [used(100), used(110), ...round("a"), used(200), ...round("b"), used(200, 1), ended("end_turn", 350)],
      [ended("end_turn", 50)],
    ),
    { followUp: () => messages.shift() },
  );
  expect(reports.map(({ tokens }) => tokens)).toEqual([100, 110, 310, 310, 350, 400]);
});

test("tool calls and plans are recorded readably", async () => {
  const diff = { type: "diff", path: "/a.txt", oldText: "a\nb\nc\n", newText: "a\nB\nc\n" };
  const { events, reports } = await play(
    turns([
      { update: { sessionUpdate: "plan", entries: [{ content: "Mend", priority: "high", status: "pending" }] } },
      tool("1", { title: "Terminal", kind: "execute", status: "pending", rawInput: {} }),
      toolUpdate("1", { title: "Run the tests", rawInput: { command: "npm test" } }),
      toolUpdate("1", { status: "failed", rawOutput: "x".repeat(50_000) }),
      tool("2", { title: "Edit", kind: "edit", status: "completed", content: [diff] }),
    ]),
  );
  expect(events.slice(1)).toMatchObject([
    { type: "plan", steps: [{ text: "Mend", status: "pending" }] },
    { id: "1", status: "started", kind: "execute", title: "Run the tests", input: "npm test" },
    { id: "1", status: "failed", input: "npm test", output: `${"x".repeat(3999)}…` },
    { id: "2", status: "completed", paths: ["/a.txt"], input: "@@ /a.txt\n-b\n+B" },
  ]);
  expect(reports).toEqual([]);
});

test("only requests beyond the permissions are asked, and every answer is for once", async () => {
  const asked = [];
  const { answers } = await play(
    turns([{ ask: [fetching("a"), fetching("b"), { toolCallId: "c", kind: "execute" }] }, { say: "Done." }]),
    { ask: async ({ title }) => asked.push(title) === 1 },
  );
  expect(asked).toEqual(["Fetch a", "Fetch b"]);
  expect(answers.sort()).toEqual(["id of allow_once", "id of allow_once", "id of reject_once"]);
});

test.each(["cancelled", "end_turn"])("a turn that a denial breaks off (%s) goes on", async (stopReason) => {
  const { prompts, end } = await play(turns([{ ask: [fetching("a")] }, ended(stopReason)], [{ say: "Managed." }]));
  expect(prompts[1]).toEqual([expect.stringContaining("denied: Fetch a")]);
  expect(end).toEqual({ outcome: "review", summary: "Managed." });
});

test("cancelling answers the open request, and keeps what the turn used", async () => {
  const cancel = new AbortController();
  const { answers, calls, reports, prompts } = await play(turns([{ ask: [fetching("a")] }, ended("cancelled", 70)]), {
    cancel: cancel.signal,
    ask: () => new Promise(() => cancel.abort()),
    followUp: () => "Never sent",
  });
  expect(answers).toEqual(["cancelled"]);
  expect(calls("session/cancel")).toEqual([{ sessionId: "new" }]);
  expect(reports).toEqual([{ tokens: 70, cost: null }]);
  expect(prompts).toHaveLength(1);
});

test.each(["session/new", "session/prompt"])("an agent that hangs in %s is given up on", async (method) => {
  const cancel = new AbortController();
  const script = { [method]: [[{ say: "Hm" }, { hear: "nothing" }]] };
  const { end } = await play(script, { cancel: cancel.signal, heartbeat: () => cancel.abort() });
  expect(end.summary).toContain("cancelled");
});

test("stray lines and huge updates do not end a turn", async () => {
  const { events, end } = await play(turns([{ print: "A banner\n[1]\n" }, { sayBytes: 2_000_000 }, { say: "Fine." }]));
  expect(events.slice(1).map(({ text }) => text)).toEqual([
    "A banner\n",
    "[1]\n",
    "[a line of over 512 KB was left out]\n",
    "Fine.",
  ]);
  expect(end.outcome).toBe("review");
});

test("an endless line fails the turn", async () => {
  const { end } = await play(turns([{ printForEver: "x" }]));
  expect(end).toMatchObject({ outcome: "failed", summary: expect.stringContaining("a line of over 8 MB") });
});
