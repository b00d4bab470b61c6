// The agents that Auwai fetches itself. Each fetch fills a folder of its own, and counts once a link points to it.
import { execFile } from "node:child_process";
import {
  existsSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { AuwaiError, ancestors, type Host, messageOf, readText, systemCode, withLock } from "../../base/index.ts";
import { tail } from "./output.ts";
import { PROFILES } from "./profiles.ts";
import type { ProfileName } from "./runtime.ts";

const CURRENT = "current";
const START_TIMEOUT_MS = 120_000;

const run = promisify(execFile);

/** Whether or not it is there. */
export function installedProgram({ home }: Host, name: ProfileName): string {
  return programIn(join(home, "agents", name, CURRENT), name);
}

/** Null for a program that did not come from the profile's npm package. */
export function versionAt(program: string, name: ProfileName): string | null {
  if (!existsSync(program)) return null;
  for (const folder of ancestors(dirname(realpathSync(program)))) {
    try {
      const manifest = JSON.parse(readText(join(folder, "package.json")));
      if (manifest.name === PROFILES[name].package) return String(manifest.version);
    } catch {
      // Most of these folders are no package.
    }
  }
  return null;
}

/** False when the pinned version was there already. */
export function installAgent(host: Host, name: ProfileName): Promise<boolean> {
  const parent = join(host.home, "agents", name);
  return withLock(join(parent, "lock"), async () => {
    if (versionAt(installedProgram(host, name), name) === PROFILES[name].version) return false;
    const folder = mkdtempSync(join(parent, `${PROFILES[name].version}-`));
    try {
      await fetchInto(host, folder, name);
      symlinkSync(basename(folder), `${folder}.link`);
      renameSync(`${folder}.link`, join(parent, CURRENT));
    } catch (error) {
      rmSync(folder, { recursive: true, force: true });
      throw error;
    }
    // An earlier version, and whatever a killed fetch left.
    for (const entry of readdirSync(parent)) {
      if (![CURRENT, "lock", basename(folder)].includes(entry)) rmSync(join(parent, entry), { recursive: true });
    }
    return true;
  });
}

async function fetchInto({ env, progress }: Host, folder: string, name: ProfileName): Promise<void> {
  const { package: wanted, version, title } = PROFILES[name];
  // OpenCode's install script puts its program in place.
  const manifest = { private: true, dependencies: { [wanted]: version }, allowScripts: { [wanted]: true } };
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));

  progress({ label: `Fetching ${title}`, done: 0, total: 1 });
  const flags = [
    "--prefix",
    folder,
    "--global=false",
    "--include=optional",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
  ];
  await run("npm", ["install", ...flags], { cwd: folder, env, maxBuffer: 2 ** 26 }).catch((error) => {
    throw systemCode(error) === "ENOENT"
      ? new AuwaiError("no_program", "npm is not on the PATH", `install npm, or get ${wanted} in another way`)
      : failure(`npm could not install ${wanted}@${version}`, error);
  });
  await run(programIn(folder, name), ["--version"], { cwd: folder, env, timeout: START_TIMEOUT_MS }).catch((error) => {
    throw failure(`${wanted}@${version} was fetched, but does not start`, error);
  });
  progress({ label: `Fetching ${title}`, done: 1, total: 1 });
}

function programIn(folder: string, name: ProfileName): string {
  return join(folder, "node_modules/.bin", PROFILES[name].program);
}

function failure(what: string, error: { stderr?: string }): AuwaiError {
  const message = `${what}:\n${tail(error.stderr || messageOf(error)).trim()}`;
  return new AuwaiError("setup_failed", message, "nothing was changed; fix what it reports, then try again");
}
