// Turns the protocol's updates into transcript events and usage.
import type { SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { shorten } from "../../../base/index.ts";
import { tail } from "../output.ts";
import type { Turn } from "../runtime.ts";
import { type Failure, failureIn } from "./failures.ts";
import type { Meter } from "./meter.ts";
import { resetTimeOf } from "./reset-time.ts";
import { mergeCall, type ToolCall, toolUseOf } from "./tool-call.ts";

/** An agent need not ever close a call. Past this many, the oldest is forgotten. */
const MAX_OPEN_CALLS = 200;
const MAX_STEPS = 100;
const MAX_STEP_LENGTH = 500;

export class Updates {
  /** What the agent has said since its last tool call. */
  lastMessage = "";
  /** One that it has reported, and not gone on from. */
  failure: Failure | undefined;
  /** When its vendor's limit ends, if it has said. */
  resetsAt: string | undefined;
  readonly #turn: Pick<Turn, "record">;
  readonly #meter: Meter;
  readonly #open = new Map<string, { call: ToolCall; isRecorded: boolean }>();

  constructor(turn: Pick<Turn, "record">, meter: Meter) {
    this.#turn = turn;
    this.#meter = meter;
  }

  beginTurn(): void {
    this.lastMessage = "";
    this.failure = undefined;
    this.#open.clear();
  }

  take(update: SessionUpdate): void {
    this.failure = failureIn(update._meta) ?? (update.sessionUpdate === "tool_call" ? undefined : this.failure);
    const resetsAt = resetTimeOf(update._meta);
    if (resetsAt !== undefined) this.resetsAt = resetsAt ?? undefined;
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
        if (update.content.type !== "text") break;
        this.lastMessage = tail(this.lastMessage + update.content.text);
        this.#turn.record({ type: "message", text: update.content.text });
        break;
      case "agent_thought_chunk":
        if (update.content.type === "text") this.#turn.record({ type: "thought", text: update.content.text });
        break;
      case "tool_call":
      case "tool_call_update":
        this.follow(update);
        break;
      case "plan": {
        const steps = update.entries
          .slice(0, MAX_STEPS)
          .map(({ content, status }) => ({ text: shorten(content, MAX_STEP_LENGTH), status }));
        this.#turn.record({ type: "plan", steps });
        break;
      }
      case "usage_update":
        this.#meter.take(update);
        break;
    }
  }

  /** A call is recorded as started once there is something to show: at first, its input may still be on the way. */
  follow(update: ToolCallUpdate, { isAsking = false } = {}): ToolCall {
    const { toolCallId: id, status } = update;
    const known = this.#open.get(id);
    const call = mergeCall(known?.call, update);
    if (status === "completed" || status === "failed") {
      this.#open.delete(id);
      if (this.#open.size === 0) this.#meter.endRound();
      this.#turn.record({ type: "tool", id, status, ...toolUseOf(call), output: call.output });
      return call;
    }
    // A late word on a call that has ended.
    if (!known && !update.title && !isAsking) return call;

    if (!known) this.lastMessage = "";
    const isRecorded = known?.isRecorded || isAsking || call.input !== "" || status === "in_progress";
    if (isRecorded && !known?.isRecorded)
      this.#turn.record({ type: "tool", id, status: "started", ...toolUseOf(call) });
    this.#open.set(id, { call, isRecorded });
    for (const oldest of this.#open.keys()) {
      if (this.#open.size <= MAX_OPEN_CALLS) break;
      this.#open.delete(oldest);
    }
    return call;
  }
}
