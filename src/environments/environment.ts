import type { Variables } from "../base/host.ts";
import type { AgentProcess, Command } from "../base/processes.ts";

export interface Launch extends Command {
  cwd: string;
  /** On top of what the environment itself provides. */
  variables: Variables;
  /** Folders to search first for programs. */
  pathFolders: readonly string[];
  /** Unique to the session. Every process of the agent inherits it. */
  marker: string;
}

/** Where an agent's process runs. It knows nothing of how the agent is spoken to. */
export interface Environment {
  has(program: string): Promise<boolean>;
  start(launch: Launch): Promise<AgentProcess>;
  /** Ends what is left of a session whose supervisor was lost. */
  endStrays(marker: string): Promise<void>;
}
