// Where a session's programs run. A task's setup, its agent and its check all get the same variables and ports.

import type { Variables } from "../base/host.ts";
import { type AgentProcess, type Command, describeExit } from "../base/processes.ts";
import { maskSecrets } from "../base/secrets.ts";
import { formatDuration } from "../base/text.ts";
import { withEnvironment, withRemote } from "../environments/catalog.ts";
import { type Conceal, concealerFor } from "../environments/concealment.ts";
import type { EnvironmentDefinition } from "../environments/definition.ts";
import type { Environment } from "../environments/environment.ts";
import type { Approach } from "../environments/fleet/berth.ts";
import type { RemoteEnvironment } from "../environments/remote.ts";
import { recordStream } from "../runtimes/output.ts";
import type { Task } from "../tasks/model.ts";
import { readManifest, timeLimitOf } from "../workspace/manifest.ts";
import { commandFor } from "../workspace/scope.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Ground, localGround, withRemoteGround } from "./ground.ts";
import type { Orders } from "./orders.ts";
import { recordGroup } from "./process-groups.ts";
import { findSession, lastSession, sessionFolder } from "./store.ts";
import type { SessionEvent } from "./transcript.ts";

const OUTPUT_LENGTH = 8000;

export interface SiteOptions {
  workspace: Workspace;
  environment: EnvironmentDefinition;
  marker: string;
  /** A reader has none. */
  task: Task | undefined;
  /** A check that is run by itself has none. Its caller holds the task's lock instead. */
  orders: Orders | undefined;
  /** Ends whatever is running. */
  stop: AbortSignal;
  record(event: SessionEvent): void;
}

interface Program extends Command {
  variables?: Variables;
  /** How long it has to end by itself once the site is stopped. */
  graceMs?: number;
}

export interface Site extends SiteOptions, Ground {
  /** The variables of this machine that its programs get. */
  inherited: Variables;
  conceal: Conceal;
  has: Environment["has"];
  /** Runs a program for as long as `use` takes. Throws the reason of `stop` when that cut it short. */
  run<T>(program: Program, cwd: string, use: (process: AgentProcess) => Promise<T>): Promise<T>;
}

export interface TaskSite extends Site {
  task: Task;
}

export function withSite<T>(options: SiteOptions, work: (site: Site) => Promise<T>): Promise<T> {
  const { workspace, environment: definition } = options;
  if (definition.kind === "local")
    return withEnvironment(workspace.host, definition, async (here) =>
      work(await openSite(options, here, localGround(options))),
    );
  const open = (remote: RemoteEnvironment): Promise<T> =>
    withRemoteGround(options, remote, async (ground) => work(await openSite(options, remote, ground)));
  return withRemote(workspace.host, definition, open, approachOf(options));
}

/** In a fleet, a resume and a check go back to the worker that has the agent's history and its ignored files. */
function approachOf({ workspace, task, orders, stop }: SiteOptions): Approach {
  const label = `${workspace.manifest.slug}/${orders?.session.id ?? `${task?.id}.check`}`;
  const session = orders ? findSession(workspace, orders.session.id) : task && lastSession(workspace, task);
  return { stay: { label, stop }, worker: session?.worker };
}

async function openSite(options: SiteOptions, environment: Environment, ground: Ground): Promise<Site> {
  const { workspace, task, orders, marker, stop } = options;
  const port = task && String(await environment.reservePorts(`${workspace.root} ${task.id}`));
  const common = { ...ground.variables, ...(port && { AUWAI_PORT: port, PORT: port }) };
  return {
    ...options,
    ...ground,
    inherited: environment.variables,
    conceal: concealerFor(options.environment, workspace.host.env),
    has: (program) => environment.has(program),
    async run({ program, args, graceMs = 0, ...own }, cwd, use) {
      stop.throwIfAborted();
      ground.outpost?.save({ standing: "ahead" });
      const launch = { program, args, cwd, marker, pathFolders: ground.pathFolders };
      const process = await environment.start({ ...launch, variables: { ...common, ...own.variables } });
      let timer: NodeJS.Timeout | undefined;
      const end = (): void => {
        timer = setTimeout(() => void process.end(), graceMs);
      };
      if (stop.aborted) end();
      stop.addEventListener("abort", end);
      let forget: (() => void) | undefined;
      try {
        if (orders && process.group) forget = recordGroup(sessionFolder(workspace, orders.session.id), process.group);
        return await use(process).finally(() => {
          stop.throwIfAborted();
          if (ground.link?.lost) throw ground.link.lost;
        });
      } finally {
        stop.removeEventListener("abort", end);
        clearTimeout(timer);
        await process.end();
        forget?.();
      }
    },
  };
}

export interface ScriptResult {
  passed: boolean;
  /** How it ended, in words. */
  exit: string;
  /** The end of both streams, in the order they were written, with secrets masked. */
  output: string;
}

/** Runs one of the user's shell lines, in what stands for the folder `here`. Past its time limit it has failed. */
export function runScript(
  site: Site,
  step: "setup" | "check",
  command: string,
  here: string,
  shownAs = command,
): Promise<ScriptResult> {
  const cwd = site.there(here);
  site.record({ type: "step", step, command: shownAs, cwd });
  const shell = { program: "/bin/sh", args: ["-c", 'exec /bin/sh -c "$1" 2>&1', step, command] };
  // Read anew: a session is long, and the limit may have been raised meanwhile.
  const seconds = timeLimitOf(readManifest(site.workspace.root), step);
  return site.run(shell, cwd, async (process) => {
    const lastWords = recordStream(process, "stdout", site, { length: OUTPUT_LENGTH });
    process.stdin.end();
    process.stderr.resume();
    let timer: NodeJS.Timeout | undefined;
    const timeUp = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), seconds * 1000);
    });
    const exit = await Promise.race([process.exited, timeUp]).finally(() => clearTimeout(timer));
    await process.end();
    const output = maskSecrets(site.conceal(await lastWords())).replaceAll("\0", "");
    if (exit) return { passed: exit.code === 0, exit: describeExit(exit), output };
    const raise = commandFor(site.workspace, "update", `--${step}-time`, "TIME");
    return {
      passed: false,
      exit: `ran past its time limit of ${formatDuration(seconds)} (to raise that: ${raise})`,
      output,
    };
  });
}
