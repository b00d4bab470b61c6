// What a supervisor is told to do. Plain data, since it travels between processes.

import type { EnvironmentDefinition } from "../../agents/environments/index.ts";
import type { Persona } from "../../agents/personas/index.ts";
import type { Agent } from "../../agents/runtimes/index.ts";
import type { TaskCheckout } from "../../tasks/worktrees/index.ts";
import type { Workspace } from "../../workspace/index.ts";
import type { NewSession } from "../sessions/index.ts";

export interface LaunchSpec {
  session: NewSession;
  persona: Persona;
  agent: Agent;
  environment: EnvironmentDefinition;
  taskCheckout: TaskCheckout;
  prompt: string;
  context: string;
  /** Set when the session goes on from an earlier supervisor. */
  resumed?: {
    /** The signature of a request that was allowed meanwhile. The agent will make it again. */
    granted?: string | undefined;
  };
}

/** In the session's folder. */
export const CONTEXT_FILE = "context.md";
export const PROGRAMS_FOLDER = "bin";

/** Holds the session's id. It tells Auwai that an agent is calling, and which. */
export const SESSION_VARIABLE = "AUWAI_SESSION";

/** What Auwai needs to know who is calling. */
export function identityOf({ host, handle }: Workspace, { id }: NewSession): Record<string, string> {
  return { AUWAI_HOME: host.home, AUWAI_WORKSPACE: handle, [SESSION_VARIABLE]: id };
}
