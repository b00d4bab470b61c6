// An ACP agent that plays the script in its argument, and keeps all that it hears in heard.jsonl.
// The script maps a method to a list of plays, one for each call of it. A play is a list of moves.
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const script = JSON.parse(process.argv[2]);
const USUAL = {
  initialize: { protocolVersion: 1, agentCapabilities: script.capabilities ?? {} },
  "session/new": { sessionId: "new" },
  "session/prompt": { stopReason: "end_turn" },
};
const options = ["allow_always", "reject_always", "reject_once", "allow_once"].map((kind) => ({
  kind,
  name: kind,
  optionId: `id of ${kind}`,
}));

const print = (text) => process.stdout.write(text) || once(process.stdout, "drain");
const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const notice = (update) => line({ method: "session/update", params: { sessionId: "new", update } });
const saying = (text) => notice({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
const awaited = new Map();
const hear = (key) => new Promise((resolve) => awaited.set(key, resolve));

const MOVES = {
  update: (update) => print(notice(update)),
  say: (text) => print(saying(text)),
  sayBytes: (size) => print(saying("x".repeat(size))),
  print,
  async printForEver(text) {
    for (;;) await print(text.repeat(65_536));
  },
  hear,
  ask: (toolCalls) =>
    Promise.all(
      toolCalls.map((toolCall) => {
        const id = toolCall.toolCallId;
        print(line({ id, method: "session/request_permission", params: { sessionId: "new", toolCall, options } }));
        return hear(id);
      }),
    ),
};

createInterface({ input: process.stdin }).on("line", async (text) => {
  appendFileSync("heard.jsonl", `${text}\n`);
  const { id, method } = JSON.parse(text);
  awaited.get(method ?? id)?.();
  if (id === undefined || method === undefined) return;
  for (const move of script[method]?.shift() ?? []) {
    if (move.result || move.error) return void print(line({ id, ...move }));
    const [[name, argument]] = Object.entries(move);
    await MOVES[name](argument);
  }
  print(line({ id, result: USUAL[method] ?? {} }));
});
