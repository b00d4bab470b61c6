// The agents that Auwai fetched itself.
import { join } from "node:path";
import { PROFILES, type ProfileName } from "./profiles.ts";

export function installFolder(home: string, name: ProfileName): string {
  return join(home, "agents", name);
}

export function programIn(folder: string, name: ProfileName): string {
  return join(folder, "node_modules/.bin", PROFILES[name].program);
}
