import type { Host } from "../base/host.ts";
import { checkAgents, checkPersonas } from "./agents.ts";
import { DatabaseCopies } from "./copies.ts";
import { type Check, type Diagnosis, diagnose } from "./diagnosis.ts";
import { checkEnvironments } from "./environments.ts";
import { checkGit, checkHome, checkNode } from "./machine.ts";
import { checkWorkspaces } from "./workspaces.ts";

const CHECKS: Record<string, Check<Host>> = {
  node: checkNode,
  git: checkGit,
  home: checkHome,
  agents: checkAgents,
  personas: checkPersonas,
  environments: checkEnvironments,
  workspaces: checkWorkspaces,
};

export async function examine(host: Host): Promise<Array<{ area: string } & Diagnosis>> {
  const databases = new DatabaseCopies();
  const found: Array<{ area: string } & Diagnosis> = [];
  try {
    for (const [area, check] of Object.entries(CHECKS)) {
      for (const diagnosis of await diagnose(check, { ...host, databases })) {
        // One damaged file can stop several checks.
        if (!found.some(({ message }) => message === diagnosis.message)) found.push({ area, ...diagnosis });
      }
    }
    return found;
  } finally {
    databases.discard();
  }
}
