import type { AgentProcess, Command } from "../base/processes.ts";

/** How to start an agent and which protocol it speaks. Plain data, since it travels to the supervisor. */
export interface Agent extends Command {
  protocol: "command" | "acp";
  /** The ACP session mode in which the agent asks before it acts. */
  mode?: string;
  model?: string;
}

export type AgentEvent =
  | { type: "output"; stream: "stdout" | "stderr"; text: string }
  | { type: "message" | "thought"; text: string }
  | { type: "tool"; id: string; title: string; status: string }
  | { type: "permission"; title: string; allowed: boolean }
  | { type: "agent_session"; id: string };

export interface Turn {
  agent: Agent;
  prompt: string;
  context: string;
  cwd: string;
  /** The folders that are the agent's to edit. */
  folders: readonly string[];
  record(event: AgentEvent): void;
}

export interface TurnEnd {
  outcome: "review" | "budget" | "failed";
  /** The agent's last words, or why it failed. */
  summary: string;
}

/** How an agent is spoken to. It knows nothing of where the process runs, and returns when the turn or the process ends. */
export type Runtime = (process: AgentProcess, turn: Turn) => Promise<TurnEnd>;

export async function loadRuntime({ protocol }: Agent): Promise<Runtime> {
  return protocol === "acp" ? (await import("./acp.ts")).acpRuntime : (await import("./command.ts")).commandRuntime;
}
