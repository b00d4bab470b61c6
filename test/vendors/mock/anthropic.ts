// The Anthropic Messages API, with Claude Code's tools.
import { randomUUID } from "node:crypto";
import { type Dialect, RESET, textOf, USED } from "./model.ts";

export const anthropic: Dialect = {
  path: /^\/v1\/messages(\?|$)/,
  read: ({ model, system, messages, tools = [] }) => ({
    model,
    system: textOf(system),
    messages: messages.map(({ content }) => textOf(content)),
    results: messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === "tool_result")
      .map(({ content }) => textOf(content)),
    tools: tools.map(({ name }) => name),
  }),
  isTurn: ({ tools }) => tools.includes("Read"),
  call(action) {
    if ("write" in action) return { name: "Write", input: { file_path: action.write, content: action.content } };
    if ("read" in action) return { name: "Read", input: { file_path: action.read } };
    if ("shell" in action) return { name: "Bash", input: { command: action.shell } };
    return { name: `mcp__${action.server}__${action.tool}`, input: action.input };
  },
  events(reply, { model }) {
    const [block, delta, stop] =
      "say" in reply
        ? [{ type: "text", text: "" }, { type: "text_delta", text: reply.say }, "end_turn"]
        : [
            { type: "tool_use", id: reply.id, name: reply.name, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
            "tool_use",
          ];
    const usage = { input_tokens: USED.input, output_tokens: 1 };
    const message = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model, content: [], usage };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: stop }, usage: { output_tokens: USED.output } },
      { type: "message_stop" },
    ];
  },
  refuse(failure, conversation) {
    const error = (status, type, message, headers = {}) => ({
      status,
      headers,
      body: { type: "error", error: { type, message } },
    });
    switch (failure) {
      case "quota":
        return error(429, "rate_limit_error", "You have used up your quota.", {
          "anthropic-ratelimit-unified-status": "rejected",
          "anthropic-ratelimit-unified-representative-claim": "five_hour",
          "anthropic-ratelimit-unified-reset": Math.round(Date.now() / 1000) + RESET,
          "retry-after": RESET,
        });
      case "rate limit":
        return error(429, "rate_limit_error", "Too many requests in this minute.", { "retry-after": 1 });
      case "overload":
        return error(529, "overloaded_error", "Overloaded");
      case "full context":
        return error(400, "invalid_request_error", "prompt is too long: 250000 tokens > 200000 maximum");
      case "blocked":
        return anthropic
          .events({ say: "" }, conversation)
          .map((event) => (event.type === "message_delta" ? { ...event, delta: { stop_reason: "refusal" } } : event));
    }
  },
};
