// The Gemini API, with Gemini CLI's tools.
import { type Dialect, textOf, USED } from "./model.ts";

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
          candidatesTokenCount: USED.output,
          totalTokenCount: USED.input + USED.output,
        },
      },
    ];
  },
};
