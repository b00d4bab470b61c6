// An ACP agent without a model. The last block of its prompt says what to do.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { Readable, Writable } from "node:stream";
import { agent, methods, ndJsonStream, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";

const takesSystemPrompt = !process.argv.includes("--no-system-prompt");
const received = {};
const remember =
  (name, answer = {}) =>
  ({ params }) => {
    received[name] = params;
    return answer;
  };

async function prompt({ params, client }) {
  const { sessionId } = params;
  writeFileSync(resolve(process.env.HOME, "received.json"), JSON.stringify({ ...received, prompt: params.prompt }));
  const update = (fields) => client.notify(methods.client.session.update, { sessionId, update: fields });
  const say = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });

  const [verb, argument] = params.prompt.at(-1).text.split(" ");
  if (verb === "sign-in") throw RequestError.authRequired();
  if (verb === "end") return { stopReason: argument };
  if (verb === "crash") {
    console.error("out of cheese");
    process.exit(7);
  }
  if (verb === "hang") {
    await say("Thinking");
    await new Promise(() => {});
  }

  const path = resolve(argument);
  await say("Let me see.");
  await update({
    sessionUpdate: "tool_call",
    toolCallId: "1",
    title: `Write ${argument}`,
    kind: "edit",
    locations: [{ path }],
  });
  const options = [
    { optionId: "x", name: "Always", kind: "allow_always" },
    { optionId: "y", name: "No", kind: "reject_once" },
    { optionId: "z", name: "Yes", kind: "allow_once" },
  ];
  const { outcome } = await client.request(methods.client.session.requestPermission, {
    sessionId,
    toolCall: { toolCallId: "1" },
    options,
  });
  const isAllowed = outcome.optionId === "z";
  if (isAllowed) writeFileSync(path, "written");
  await update({ sessionUpdate: "tool_call_update", toolCallId: "1", status: isAllowed ? "completed" : "failed" });
  await say("All ");
  await say("done.");
  return { stopReason: "end_turn" };
}

agent({ name: "scripted" })
  .onRequest(methods.agent.initialize, () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentCapabilities: { sessionCapabilities: takesSystemPrompt ? { systemPrompt: {} } : {} },
  }))
  .onRequest(methods.agent.session.new, remember("session", { sessionId: "session-1" }))
  .onRequest(methods.agent.session.setMode, remember("mode"))
  .onRequest(methods.agent.session.setConfigOption, remember("option", { configOptions: [] }))
  .onRequest(methods.agent.session.prompt, prompt)
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
