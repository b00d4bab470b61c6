// Where a session's programs run. A task's setup, its agent and its check all get the same variables and ports.

import type { Approach } from "../../agents/environments/fleet/index.ts";
import {
  type Environment,
  type Redact,
  redactorFor,
  withEnvironment,
  withRemote,
} from "../../agents/environments/index.ts";
import type { RemoteEnvironment } from "../../agents/environments/remote/index.ts";
import { recordStream } from "../../agents/runtimes/index.ts";
import {
  type AgentProcess,
  type Command,
  describeExit,
  formatDuration,
  maskSecrets,
  phrase,
  type Variables,
} from "../../base/index.ts";
import type { Task } from "../../tasks/graph/index.ts";
import { mentionIn, readManifest, timeLimitOf } from "../../workspace/index.ts";
import { findSession, lastSession, recordGroup, sessionFolder } from "../sessions/index.ts";
import { type ExecutionOptions, type HostPaths, localPaths, withRemotePaths } from "./host-paths.ts";

const OUTPUT_LENGTH = 8000;

interface Program extends Command {
  variables?: Variables;
  /** How long it has to end by itself once the context is stopped. */
  graceMs?: number;
}

export interface ExecutionContext extends ExecutionOptions, HostPaths {
  /** The variables of this machine that its programs get. */
  inherited: Variables;
  redact: Redact;
  has: Environment["has"];
  /** Runs a program for as long as `use` takes. Throws the reason of `stop` when that cut it short. */
  run<T>(program: Program, cwd: string, use: (process: AgentProcess) => Promise<T>): Promise<T>;
}

export interface TaskExecutionContext extends ExecutionContext {
  task: Task;
}

export function withExecutionContext<T>(
  options: ExecutionOptions,
  work: (execution: ExecutionContext) => Promise<T>,
): Promise<T> {
  const { workspace, environment: definition } = options;
  if (definition.kind === "local")
    return withEnvironment(workspace.host, definition, async (here) =>
      work(await openExecutionContext(options, here, localPaths(options))),
    );
  const open = (remote: RemoteEnvironment): Promise<T> =>
    withRemotePaths(options, remote, async (hostPaths) => work(await openExecutionContext(options, remote, hostPaths)));
  return withRemote(workspace.host, definition, open, approachOf(options));
}

/** In a fleet, a resume and a check go back to the worker that has the agent's history and its ignored files. */
function approachOf({ workspace, task, spec, stop }: ExecutionOptions): Approach {
  const label = `${workspace.manifest.slug}/${spec?.session.id ?? `${task?.id}.check`}`;
  const session = spec ? findSession(workspace, spec.session.id) : task && lastSession(workspace, task);
  return { stay: { label, stop }, worker: session?.worker };
}

async function openExecutionContext(
  options: ExecutionOptions,
  environment: Environment,
  hostPaths: HostPaths,
): Promise<ExecutionContext> {
  const { workspace, task, spec, marker, stop } = options;
  const port = task && String(await environment.reservePorts(`${workspace.root} ${task.id}`));
  const common = { ...hostPaths.variables, ...(port && { AUWAI_PORT: port, PORT: port }) };
  return {
    ...options,
    ...hostPaths,
    inherited: environment.variables,
    redact: redactorFor(options.environment, workspace.host.env),
    has: (program) => environment.has(program),
    async run({ program, args, graceMs = 0, ...own }, cwd, use) {
      stop.throwIfAborted();
      hostPaths.remoteClone?.save({ standing: "ahead" });
      const launch = { program, args, cwd, marker, pathFolders: hostPaths.pathFolders };
      const process = await environment.start({ ...launch, variables: { ...common, ...own.variables } });
      let timer: NodeJS.Timeout | undefined;
      const end = (): void => {
        timer = setTimeout(() => void process.end(), graceMs);
      };
      if (stop.aborted) end();
      stop.addEventListener("abort", end);
      let forget: (() => void) | undefined;
      try {
        if (spec && process.group) forget = recordGroup(sessionFolder(workspace, spec.session.id), process.group);
        return await use(process).finally(() => {
          stop.throwIfAborted();
          if (hostPaths.link?.lost) throw hostPaths.link.lost;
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
  execution: ExecutionContext,
  step: "setup" | "check",
  command: string,
  here: string,
  shownAs = command,
): Promise<ScriptResult> {
  const cwd = execution.there(here);
  execution.record({ type: "step", step, command: shownAs, cwd });
  const shell = { program: "/bin/sh", args: ["-c", 'exec /bin/sh -c "$1" 2>&1', step, command] };
  // Read anew: a session is long, and the limit may have been raised meanwhile.
  const seconds = timeLimitOf(readManifest(execution.workspace.root), step);
  return execution.run(shell, cwd, async (process) => {
    const lastWords = recordStream(process, "stdout", execution, { length: OUTPUT_LENGTH });
    process.stdin.end();
    process.stderr.resume();
    let timer: NodeJS.Timeout | undefined;
    const timeUp = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), seconds * 1000);
    });
    const exit = await Promise.race([process.exited, timeUp]).finally(() => clearTimeout(timer));
    await process.end();
    const output = maskSecrets(execution.redact(await lastWords())).replaceAll("\0", "");
    if (exit) return { passed: exit.code === 0, exit: describeExit(exit), output };
    const raise = phrase(
      mentionIn(
        execution.workspace,
        "workspace.update",
        step === "setup" ? { setupTime: "TIME" } : { checkTime: "TIME" },
      ),
    );
    return {
      passed: false,
      exit: `ran past its time limit of ${formatDuration(seconds)} (to raise that: ${raise})`,
      output,
    };
  });
}
