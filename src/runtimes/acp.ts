// One turn with an agent that speaks the Agent Client Protocol.
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { messageOf } from "../base/errors.ts";
import { packageVersion } from "../base/package.ts";
import { describeExit } from "../base/processes.ts";
import { recordStream, tail } from "./output.ts";
import { isPermitted } from "./permissions.ts";
import type { Runtime, Turn, TurnEnd } from "./runtime.ts";

const AUTH_REQUIRED = -32_000;

export const acpRuntime: Runtime = {
  launch: ({ agent: { program, args } }) => ({ program, args, variables: {} }),
  async converse(process, turn) {
    const lastErrors = recordStream(process, "stderr", turn);
    const updates = new Updates(turn);
    const stream = acp.ndJsonStream(
      Writable.toWeb(process.stdin),
      Readable.toWeb(process.stdout) as ReadableStream<Uint8Array>,
    );
    const client = acp
      .client({ name: "auwai" })
      .onNotification(acp.methods.client.session.update, ({ params }) => updates.take(params.update))
      .onRequest(acp.methods.client.session.requestPermission, ({ params }) => answer(params, updates, turn));
    // When the agent dies, a child of it may keep the pipe open, and the connection would never close.
    void process.exited.then(() => process.end());

    try {
      const stopReason = await client.connectWith(stream, (agent) => converse(agent, turn));
      return endOf(stopReason, updates.lastMessage.trim());
    } catch (error) {
      if (error instanceof acp.RequestError) return { outcome: "failed", summary: describeRefusal(error) };
      await process.end();
      const exit = describeExit(await process.exited);
      return {
        outcome: "failed",
        summary: `the agent ${exit} in mid-turn (${messageOf(error)})\n${await lastErrors()}`.trim(),
      };
    } finally {
      await process.end();
      await lastErrors();
    }
  },
};

async function converse(agent: acp.ClientContext, turn: Turn): Promise<acp.StopReason> {
  const { methods } = acp;
  const { agentCapabilities } = await agent.request(methods.agent.initialize, {
    protocolVersion: acp.PROTOCOL_VERSION,
    clientInfo: { name: "auwai", version: packageVersion() },
  });
  const context: acp.ContentBlock[] = [{ type: "text", text: turn.context }];
  const takesSystemPrompt = Boolean(agentCapabilities?.sessionCapabilities?.systemPrompt);
  const { sessionId } = await agent.request(methods.agent.session.new, {
    cwd: turn.cwd,
    mcpServers: [],
    ...(takesSystemPrompt && { systemPrompt: { mode: "append", content: context } }),
  });
  turn.record({ type: "agent_session", id: sessionId, resumed: false });

  // Always set: an agent's own default may be a mode that never asks.
  const { mode, model } = turn.agent;
  if (mode) await agent.request(methods.agent.session.setMode, { sessionId, modeId: mode });
  if (model) await agent.request(methods.agent.session.setConfigOption, { sessionId, configId: "model", value: model });

  // Agents take a prompt that opens with a slash for one of their own commands.
  const text = turn.prompt.startsWith("/") ? `Task: ${turn.prompt}` : turn.prompt;
  const prompt: acp.ContentBlock[] = [...(takesSystemPrompt ? [] : context), { type: "text", text }];
  return (await agent.request(methods.agent.session.prompt, { sessionId, prompt })).stopReason;
}

/** Turns protocol updates into transcript events. */
class Updates {
  /** What the agent has said since its last tool call. */
  lastMessage = "";
  readonly #turn: Turn;
  readonly #openCalls = new Map<string, acp.ToolCallUpdate>();

  constructor(turn: Turn) {
    this.#turn = turn;
  }

  take(update: acp.SessionUpdate): void {
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
      this.lastMessage = tail(this.lastMessage + update.content.text);
      this.#turn.record({ type: "message", text: update.content.text });
    } else if (update.sessionUpdate === "agent_thought_chunk" && update.content.type === "text") {
      this.#turn.record({ type: "thought", text: update.content.text });
    } else if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") {
      const isNew = !this.#openCalls.has(update.toolCallId);
      if (update.sessionUpdate === "tool_call") this.lastMessage = "";
      const { toolCallId: id, title, status } = this.merge(update);
      const isOver = status === "completed" || status === "failed";
      if (isOver || (isNew && update.sessionUpdate === "tool_call")) {
        this.#turn.record({
          type: "tool",
          id,
          title: title ?? id,
          status: isOver ? status : "started",
          kind: "other",
          paths: [],
          input: "",
        });
      }
      if (isOver) this.#openCalls.delete(id);
    }
  }

  /** An update holds only the fields that changed. */
  merge({ toolCallId, title, kind, status, locations }: acp.ToolCallUpdate): acp.ToolCallUpdate {
    const known = this.#openCalls.get(toolCallId);
    const call = {
      toolCallId,
      status,
      title: title ?? known?.title,
      kind: kind ?? known?.kind,
      locations: locations ?? known?.locations,
    };
    this.#openCalls.set(toolCallId, call);
    return call;
  }
}

/** Options are chosen by kind, since every agent has its own ids. */
function answer(
  { toolCall, options }: acp.RequestPermissionRequest,
  updates: Updates,
  turn: Turn,
): acp.RequestPermissionResponse {
  const call = updates.merge(toolCall);
  const wanted = isPermitted(call, turn) ? "allow_once" : "reject_once";
  const option = options.find(({ kind }) => kind === wanted);
  return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
}

function endOf(stopReason: acp.StopReason, summary: string): TurnEnd {
  if (stopReason === "end_turn") return { outcome: "review", summary };
  if (stopReason === "max_tokens" || stopReason === "max_turn_requests") return { outcome: "budget", summary };
  return { outcome: "failed", summary: `the agent ended its turn early (${stopReason})\n${summary}`.trim() };
}

function describeRefusal({ code, message, data }: acp.RequestError): string {
  if (code === AUTH_REQUIRED)
    return `the agent is not signed in (${message}); sign in with its own program, or set its API key`;
  return tail(`the agent reported an error: ${message}${data === undefined ? "" : ` ${JSON.stringify(data)}`}`);
}
