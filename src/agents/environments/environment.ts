import { type Advice, type AgentProcess, AuwaiError, type Command, type Variables } from "../../base/index.ts";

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
  /** Those of this machine's variables that its programs get. */
  variables: Variables;
  has(program: string): Promise<boolean>;
  start(launch: Launch): Promise<AgentProcess>;
  /** The first of a block of free ports, which stays reserved until it is closed. */
  reservePorts(owner: string): Promise<number>;
  close(): Promise<void>;
}

/** It cannot be reached, or no longer can. */
export class Unreachable extends AuwaiError {
  constructor(message: string, hint: Advice) {
    super("unreachable", message, hint);
  }
}

/** One of a fleet's machines has gone, and another could take its place. */
export class WorkerLost extends Unreachable {}
