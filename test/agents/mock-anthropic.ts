// A stand-in for the Anthropic Messages API on loopback. It plays a script, and keeps what it was sent.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

type Reply = { text: string } | { tool: string; input: object };

/** `script` gets the number of tool results in the conversation so far. */
export async function startMockModel(script: (step: number) => Reply) {
  const turns = [];
  const server = createServer(async (request, response) => {
    if (request.method !== "POST" || !/^\/v1\/messages(\?|$)/.test(request.url))
      return void response.writeHead(404).end();
    const body = await json(request);
    // The agent also calls the model on the side, for titles and the like. Those calls get no step of the script.
    const isTurn = body.tools?.some(({ name }) => name === "Write");
    if (isTurn) turns.push(body);
    const results = body.messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result");
    const reply = isTurn ? script(results.length) : { text: "Side call" };

    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of eventsFor(body.model, reply, turns.length))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, turns };
}

function eventsFor(model: string, reply: Reply, serial: number) {
  const usage = { input_tokens: 10, output_tokens: 10 };
  const [block, delta, stop] =
    "text" in reply
      ? [{ type: "text", text: "" }, { type: "text_delta", text: reply.text }, "end_turn"]
      : [
          { type: "tool_use", id: `toolu_${serial}`, name: reply.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
          "tool_use",
        ];
  return [
    {
      type: "message_start",
      message: { id: `msg_${serial}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: stop }, usage },
    { type: "message_stop" },
  ];
}
