import type { Command } from "../base/processes.ts";

/** What differs between ACP agents. */
export interface Profile extends Command {
  /** The session mode in which it asks the client before it acts. */
  mode: string;
  install: string;
}

export const PROFILES = {
  "claude-code": {
    program: "claude-agent-acp",
    args: [],
    mode: "default",
    install: "npm install --global @agentclientprotocol/claude-agent-acp@0.101.0",
  },
} satisfies Record<string, Profile>;

export type ProfileName = keyof typeof PROFILES;
export const PROFILE_NAMES = Object.keys(PROFILES) as ProfileName[];
