// What a user says about an environment.
import { AuwaiError } from "../../base/index.ts";

interface Common {
  name: string;
  /** How many agents `workspace run` has there at once. */
  maxAgents: number | null;
}

interface LocalDefinition extends Common {
  kind: "local";
}

interface Remote extends Common {
  /** The names of the variables that are passed in. Their values are never stored. */
  variables: string[];
}

interface Machine extends Remote {
  /** Where Auwai keeps its clones there. */
  folder: string | null;
}

export interface DockerDefinition extends Machine {
  kind: "docker";
  image: string;
  memory: string | null;
  cpus: number | null;
  network: string | null;
}

export interface SshDefinition extends Machine {
  kind: "ssh";
  host: string;
  user: string | null;
  sshPort: number | null;
  identityFile: string | null;
  sshOptions: string[];
}

/** What a fleet's coordinator and its workers each need. */
export interface TemporalSettings {
  address: string;
  namespace: string;
  queue: string;
  tls: boolean | null;
  tlsCa: string | null;
  tlsCert: string | null;
  tlsKey: string | null;
  tlsServerName: string | null;
  apiKeyVariable: string | null;
}

export interface TemporalDefinition extends Remote, TemporalSettings {
  kind: "temporal";
  coordinatorUrl: string | null;
  /** In seconds. */
  lostAfter: number;
}

export type RemoteDefinition = DockerDefinition | SshDefinition | TemporalDefinition;
export type EnvironmentDefinition = LocalDefinition | RemoteDefinition;
export type Kind = EnvironmentDefinition["kind"];

type SettingsOf<Of extends Kind> = Omit<Extract<EnvironmentDefinition, { kind: Of }>, "name" | "kind">;

const REMOTE = { variables: [], maxAgents: null };
const TLS = { tls: null, tlsCa: null, tlsCert: null, tlsKey: null, tlsServerName: null, apiKeyVariable: null };
/** Empty text stands for a setting that must be given. */
const DEFAULTS: { [Of in Kind]: SettingsOf<Of> } = {
  local: { maxAgents: null },
  docker: { image: "", memory: null, cpus: null, network: null, folder: null, ...REMOTE },
  ssh: { host: "", user: null, sshPort: null, identityFile: null, sshOptions: [], folder: null, ...REMOTE },
  temporal: {
    address: "",
    namespace: "default",
    queue: "auwai",
    ...TLS,
    coordinatorUrl: null,
    lostAfter: 60,
    ...REMOTE,
  },
};

/** A null among `settings` asks for the default. `flagOf` names a setting as the user would. */
export function defineEnvironment(
  name: string,
  kind: Kind,
  settings: Record<string, unknown>,
  flagOf: (setting: string) => string,
  hint: string,
): EnvironmentDefinition {
  const wrong = (problem: string): AuwaiError =>
    new AuwaiError("bad_arguments", `a ${kind} environment ${problem}`, hint);
  const foreign = Object.keys(settings).find((setting) => !(setting in DEFAULTS[kind]));
  if (foreign) throw wrong(`has no ${flagOf(foreign)}`);
  const entries = Object.entries(DEFAULTS[kind]).map(([setting, usual]) => [setting, settings[setting] ?? usual]);
  const [missing] = entries.find(([, value]) => value === "") ?? [];
  if (missing) throw wrong(`needs ${flagOf(String(missing))}`);
  if (!settings.tlsCert !== !settings.tlsKey)
    throw wrong(`needs ${flagOf("tlsCert")} and ${flagOf("tlsKey")} together`);
  return { name, kind, ...Object.fromEntries(entries) };
}
