// What one process of an agent has used.
import type { UsageUpdate } from "@agentclientprotocol/sdk/unstable";
import type { Usage } from "../runtime.ts";

/**
 * Agents count tokens when a turn ends. Until then they only tell how full the context is, once or more for each call
 * of the model. Every call reads the whole context, so the sum of its last size in each round of tool calls is close.
 */
export class Meter {
  readonly #report: (usage: Usage) => void;
  readonly #countsTokens: boolean;
  #costBefore: number;
  #reported: Usage = { tokens: null, cost: null };
  #endedTurns = 0;
  #endedRounds = 0;
  #context = 0;
  #isRoundOver = false;

  /** An agent's cost is that of its whole conversation, of which earlier processes reported `costBefore`. */
  constructor(report: (usage: Usage) => void, { countsTokens = true, costBefore = 0 }) {
    this.#report = report;
    this.#countsTokens = countsTokens;
    this.#costBefore = costBefore;
  }

  take({ used, cost }: UsageUpdate): void {
    // When a turn ends, Claude Code repeats the last size with the cost.
    const isRepeat = Boolean(cost) && used === this.#context;
    if (this.#isRoundOver && !isRepeat) this.#endedRounds += this.#context;
    this.#isRoundOver = false;
    this.#context = used;
    const amount = cost?.currency === "USD" ? cost.amount : undefined;
    // Less than before: this agent counts afresh in each process.
    if (amount !== undefined && rounded(amount) < rounded(this.#costBefore)) this.#costBefore = 0;
    this.#raise(this.#estimate(), amount === undefined ? null : rounded(amount - this.#costBefore));
  }

  /** No tool is running any more, so the next size is another call's. */
  endRound(): void {
    this.#isRoundOver = true;
  }

  endTurn(tokens: number | undefined): void {
    if (tokens !== undefined) this.#raise(this.#endedTurns + tokens, null);
    this.#endedTurns = this.#reported.tokens ?? 0;
    this.#endedRounds = 0;
    this.#context = 0;
  }

  #estimate(): number {
    return this.#endedTurns + this.#endedRounds + this.#context;
  }

  #raise(tokens: number, cost: number | null): void {
    const before = this.#reported;
    this.#reported = {
      tokens: this.#countsTokens ? Math.max(before.tokens ?? 0, tokens) : null,
      cost: cost === null ? before.cost : Math.max(before.cost ?? 0, cost),
    };
    if (this.#reported.tokens !== before.tokens || this.#reported.cost !== before.cost) this.#report(this.#reported);
  }
}

/** Sums of prices drift in their last digits. */
function rounded(dollars: number): number {
  return Math.round(dollars * 1e8) / 1e8;
}
