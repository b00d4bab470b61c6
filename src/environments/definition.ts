// What a user says about an environment.
import { AuwaiError } from "../base/errors.ts";

interface Common {
  name: string;
  /** How many agents `workspace run` has there at once. */
  maxAgents: number | null;
}

export interface LocalDefinition extends Common {
  kind: "local";
}

interface Remote extends Common {
  /** The names of the variables that are passed in. Their values are never stored. */
  variables: string[];
  /** Where Auwai keeps its clones there. */
  folder: string | null;
}

export interface DockerDefinition extends Remote {
  kind: "docker";
  image: string;
  memory: string | null;
  cpus: number | null;
  network: string | null;
}

export interface SshDefinition extends Remote {
  kind: "ssh";
  host: string;
  user: string | null;
  sshPort: number | null;
  identityFile: string | null;
  sshOptions: string[];
}

export type RemoteDefinition = DockerDefinition | SshDefinition;
export type EnvironmentDefinition = LocalDefinition | RemoteDefinition;
export type Kind = EnvironmentDefinition["kind"];

/** Every setting of every kind. Null unsets one. */
export type Settings = {
  [Field in Exclude<keyof DockerDefinition | keyof SshDefinition, "name" | "kind">]?:
    | (Omit<DockerDefinition, "kind"> & Omit<SshDefinition, "kind">)[Field]
    | null;
};

const REMOTE = { maxAgents: null, variables: [], folder: null };
const KINDS: Record<Kind, { defaults: Settings; required?: "image" | "host" }> = {
  local: { defaults: { maxAgents: null } },
  docker: { defaults: { image: null, memory: null, cpus: null, network: null, ...REMOTE }, required: "image" },
  ssh: {
    defaults: { host: null, user: null, sshPort: null, identityFile: null, sshOptions: [], ...REMOTE },
    required: "host",
  },
};

/** `flagOf` names a setting as the user would. */
export function defineEnvironment(
  name: string,
  kind: Kind,
  settings: Settings,
  flagOf: (setting: string) => string,
): EnvironmentDefinition {
  const { defaults, required } = KINDS[kind];
  const foreign = Object.keys(settings).find((setting) => !(setting in defaults));
  if (foreign) throw new AuwaiError("usage", `a ${kind} environment has no ${flagOf(foreign)}`, "auwai env add --help");
  if (required && !settings[required])
    throw new AuwaiError("usage", `a ${kind} environment needs ${flagOf(required)}`, "auwai env add --help");
  return { name, kind, ...defaults, ...settings } as EnvironmentDefinition;
}
