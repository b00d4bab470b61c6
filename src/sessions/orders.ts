// What a supervisor is told to do. Plain data, since it travels between processes.
import type { EnvironmentDefinition } from "../environments/definition.ts";
import type { Persona } from "../personas/model.ts";
import type { Agent } from "../runtimes/runtime.ts";
import type { Workplace } from "../tasks/workplace.ts";
import type { NewSession } from "./store.ts";

export interface Orders {
  session: NewSession;
  persona: Persona;
  agent: Agent;
  environment: EnvironmentDefinition;
  workplace: Workplace;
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
