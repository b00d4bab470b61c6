// The turns of one process of an agent.
import { setTimeout as sleep } from "node:timers/promises";
// A turn's tokens are not in the stable protocol yet.
import * as acp from "@agentclientprotocol/sdk/unstable";
import { profileOf } from "../profiles.ts";
import type { Turn, TurnEnd } from "../runtime.ts";
import { endAfter, failureIn, failureOf } from "./failures.ts";
import { Meter } from "./meter.ts";
import { Requests } from "./requests.ts";
import { greet, openSession, type Session } from "./session.ts";
import { Updates } from "./updates.ts";

/** How long a cancelled agent has to say what it used. */
const CANCEL_GRACE_MS = 1000;
/** So that an agent which insists cannot go round for ever against a standing refusal. */
const MAX_DENIED_TURNS = 20;
/** Only these show that a prompt has reached the model. An agent sends others as soon as a session opens. */
const MODEL_AT_WORK = ["agent_message_chunk", "agent_thought_chunk", "tool_call", "plan"];
const EMPTY_ANSWER =
  "Your last answer was empty. If the task is not finished, go on with it. Then say in a few words what you did.";

const { client: inbound, agent: outbound } = acp.methods;

export function holdConversation(wire: acp.Stream, turn: Turn): Promise<TurnEnd> {
  const cancelled = new Promise<undefined>((resolve) => {
    if (turn.cancel.aborted) resolve(undefined);
    turn.cancel.addEventListener("abort", () => resolve(undefined), { once: true });
  });
  // Until there is one, updates only replay the past.
  let conversation: Conversation | undefined;
  return acp
    .client({ name: "auwai" })
    .onNotification(inbound.session.update, ({ params }) => {
      turn.heartbeat();
      conversation?.take(params.update);
    })
    .onRequest(
      inbound.session.requestPermission,
      ({ params }) => conversation?.answer(params) ?? { outcome: { outcome: "cancelled" } },
    )
    .connectWith(wire, async (agent) => {
      const capabilities = greet(agent, turn);
      const talk = async (history: Turn["history"]): Promise<TurnEnd> => {
        const opening = capabilities.then((can) => openSession(agent, can, { ...turn, history }));
        const session = await Promise.race([opening, cancelled]);
        if (!session || turn.cancel.aborted) return endOf("cancelled", "");
        conversation = new Conversation(agent, session, turn, cancelled);
        return conversation.run();
      };
      return talk(turn.history).catch((error) => {
        if (!turn.history || !isLostHistory(error, turn)) throw error;
        return talk({ ...turn.history, id: null });
      });
    });
}

function isLostHistory(error: unknown, { agent }: Turn): boolean {
  const sign = profileOf(agent)?.lostHistory;
  return error instanceof acp.RequestError && sign !== undefined && JSON.stringify(error.data ?? "").includes(sign);
}

class Conversation {
  readonly #updates: Updates;
  readonly #agent: acp.ClientContext;
  readonly #session: Session;
  readonly #turn: Turn;
  readonly #meter: Meter;
  readonly #requests: Requests;
  readonly #givenUp: Promise<acp.PromptResponse>;
  #isReceived = true;

  constructor(agent: acp.ClientContext, session: Session, turn: Turn, cancelled: Promise<undefined>) {
    this.#agent = agent;
    this.#session = session;
    this.#turn = turn;
    this.#meter = new Meter(turn.report, {
      countsTokens: !profileOf(turn.agent)?.countsLastCallOnly,
      costBefore: (session.resumed && turn.history?.usage.cost) || 0,
    });
    this.#updates = new Updates(turn, this.#meter);
    this.#requests = new Requests(turn, cancelled);
    this.#givenUp = cancelled.then(() => {
      agent.notify(outbound.session.cancel, { sessionId: session.id }).catch(() => {});
      return sleep(CANCEL_GRACE_MS, { stopReason: "cancelled" }, { ref: false });
    });
  }

  take(update: acp.SessionUpdate): void {
    if (MODEL_AT_WORK.includes(update.sessionUpdate)) this.#acknowledge();
    this.#updates.take(update);
  }

  answer({ toolCall, options }: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
    this.#turn.heartbeat();
    this.#acknowledge();
    return this.#requests.answer(toolCall.toolCallId, this.#updates.follow(toolCall, { isAsking: true }), options);
  }

  async run(): Promise<TurnEnd> {
    try {
      let end = await this.#takeTurn([...this.#session.preamble, this.#turn.prompt]);
      while (end.outcome === "review" && !this.#turn.cancel.aborted) {
        const message = this.#turn.followUp();
        if (message === undefined) break;
        end = await this.#takeTurn([message]);
      }
      return end;
    } catch (error) {
      if (!(error instanceof acp.RequestError) || isLostHistory(error, this.#turn)) throw error;
      return endAfter(failureOf(error), this.#turn, this.#updates.resetsAt);
    }
  }

  async #takeTurn(texts: string[]): Promise<TurnEnd> {
    let stopReason = await this.#promptPastDenials(texts);
    // The vendors' agents end a turn like any other when their model's answer was empty, or was blocked.
    const isEmpty = (): boolean =>
      this.#turn.agent.profile !== undefined && stopReason === "end_turn" && this.#updates.lastMessage.trim() === "";
    if (isEmpty() && !this.#updates.failure && !this.#turn.cancel.aborted) {
      this.#turn.record({
        type: "output",
        stream: "stderr",
        text: "The model's answer was empty, so it is asked again.\n",
      });
      stopReason = await this.#promptPastDenials([EMPTY_ANSWER]);
    }
    const { failure, resetsAt, lastMessage } = this.#updates;
    if (failure) return endAfter(failure, this.#turn, resetsAt);
    if (isEmpty())
      return { outcome: "failed", summary: "the model's answer was empty or blocked, also when it was asked again" };
    return endOf(stopReason, lastMessage.trim());
  }

  /** Codex and OpenCode break off their turn when a request is denied, so they are told to go on. */
  async #promptPastDenials(texts: string[]): Promise<acp.StopReason> {
    let stopReason = await this.#prompt(texts);
    for (let count = 0; count < MAX_DENIED_TURNS && !this.#turn.cancel.aborted; count++) {
      const { denied } = this.#requests;
      const isBrokenOff = stopReason === "cancelled" || (stopReason === "end_turn" && this.#updates.lastMessage === "");
      if (!denied || !isBrokenOff || this.#updates.failure) break;
      stopReason = await this.#prompt([
        `This request was denied: ${denied.title}\nDo not repeat it. Go on without it, or say what you need and end your turn.`,
      ]);
    }
    return stopReason;
  }

  async #prompt(texts: string[]): Promise<acp.StopReason> {
    this.#updates.beginTurn();
    this.#requests.denied = undefined;
    this.#isReceived = false;
    // Agents take a prompt that opens with a slash or a dollar sign for one of their own commands.
    const prompt = texts.map((text) => ({ type: "text", text: text.replace(/^(?=\s*[/$])/, "Task: ") }) as const);
    const answer: Promise<acp.PromptResponse> = this.#agent.request(outbound.session.prompt, {
      sessionId: this.#session.id,
      prompt,
    });
    const { stopReason, usage, _meta } = await Promise.race([answer, this.#givenUp]);
    this.#updates.failure = failureIn(_meta) ?? this.#updates.failure;
    if (stopReason !== "cancelled" && !this.#updates.failure) this.#acknowledge();
    const thoughts = (profileOf(this.#turn.agent)?.countsThoughtsApart && usage?.thoughtTokens) || 0;
    this.#meter.endTurn(usage ? usage.totalTokens + thoughts : undefined);
    return stopReason;
  }

  #acknowledge(): void {
    if (!this.#isReceived) this.#turn.received();
    this.#isReceived = true;
  }
}

function endOf(stopReason: acp.StopReason, summary: string): TurnEnd {
  if (stopReason === "end_turn") return { outcome: "review", summary };
  if (stopReason === "max_tokens" || stopReason === "max_turn_requests") {
    const what = stopReason === "max_tokens" ? "the length of one answer" : "the calls of its model in one turn";
    return {
      outcome: "budget",
      summary: `the agent reached its own limit on ${what} (${stopReason})\n${summary}`.trim(),
    };
  }
  return { outcome: "failed", summary: `the agent ended its turn early (${stopReason})\n${summary}`.trim() };
}
