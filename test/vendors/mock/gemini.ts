// The Gemini API, with Gemini CLI's tools.
import { type Dialect, RESET, textOf, USED } from "./model.ts";

/** This API counts them apart from the rest of the output. */
const THOUGHTS = 20;

export const gemini: Dialect = {
  path: /:streamGenerateContent/,
  read: ({ systemInstruction, contents, tools = [] }, url) => ({
    model: /models\/([^:]+)/.exec(url)[1],
    system: textOf(systemInstruction?.parts),
    messages: contents.map(({ parts }) => textOf(parts)),
    results: contents
      .flatMap(({ parts }) => parts)
      .filter(({ functionResponse }) => functionResponse)
      .map(({ functionResponse: { response } }) => response.output ?? response.error ?? JSON.stringify(response)),
    tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
  }),
  isTurn: ({ tools }) => tools.includes("read_file"),
  call(action) {
    if ("write" in action) return { name: "write_file", input: { file_path: action.write, content: action.content } };
    if ("read" in action) return { name: "read_file", input: { file_path: action.read } };
    if ("shell" in action) return { name: "run_shell_command", input: { command: action.shell } };
    return { name: `mcp_${action.server}_${action.tool}`, input: action.input };
  },
  events(reply) {
    const part = "say" in reply ? { text: reply.say } : { functionCall: { name: reply.name, args: reply.input } };
    return [
      {
        candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
        usageMetadata: {
          promptTokenCount: USED.input,
          candidatesTokenCount: USED.output - THOUGHTS,
          thoughtsTokenCount: THOUGHTS,
          totalTokenCount: USED.input + USED.output,
        },
      },
    ];
  },
  refuse(failure) {
    const error = (code, status, message, details = []) => ({
      status: code,
      body: { error: { code, status, message, details } },
    });
    const retryIn = (seconds) => ({ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: `${seconds}s` });
    switch (failure) {
      case "quota":
        return error(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota.", [
          { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId: "RequestsPerDay" }] },
          retryIn(RESET),
        ]);
      case "rate limit":
        return error(429, "RESOURCE_EXHAUSTED", "Too many requests.", [retryIn(1)]);
      case "overload":
        return error(503, "UNAVAILABLE", "The model is overloaded.");
      case "full context":
        return error(400, "INVALID_ARGUMENT", "The input token count exceeds the maximum number of tokens allowed.");
      case "blocked":
        return [{ candidates: [{ finishReason: "SAFETY" }] }];
    }
  },
};
