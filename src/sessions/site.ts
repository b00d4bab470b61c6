// Where a session's programs run. A task's setup, its agent and its check all get the same variables and ports.
import type { Variables } from "../base/host.ts";
import { type AgentProcess, type Command, describeExit } from "../base/processes.ts";
import { maskSecrets } from "../base/secrets.ts";
import { type EnvironmentDefinition, openEnvironment } from "../environments/catalog.ts";
import { withPorts } from "../environments/ports.ts";
import { recordStream } from "../runtimes/output.ts";
import type { Task } from "../tasks/model.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { SessionEvent } from "./transcript.ts";

const OUTPUT_LENGTH = 8000;

export interface SiteOptions {
  workspace: Workspace;
  environment: EnvironmentDefinition;
  marker: string;
  variables?: Variables;
  pathFolders?: readonly string[];
  /** Ends whatever is running. */
  stop: AbortSignal;
  record(event: SessionEvent): void;
}

export interface Program extends Command {
  variables?: Variables;
  /** How long it has to end by itself once the site is stopped. */
  graceMs?: number;
}

export interface Site extends SiteOptions {
  /** Runs a program for as long as `use` takes. Throws the reason of `stop` when that cut it short. */
  run<T>(program: Program, cwd: string, use: (process: AgentProcess) => Promise<T>): Promise<T>;
}

export interface TaskSite extends Site {
  task: Task;
}

export function openSite(options: SiteOptions): Site {
  const { workspace, marker, stop, pathFolders = [] } = options;
  const environment = openEnvironment(workspace.host, options.environment);
  return {
    ...options,
    async run({ program, args, graceMs = 0, ...own }, cwd, use) {
      stop.throwIfAborted();
      const variables = { ...options.variables, ...own.variables };
      const process = await environment.start({ program, args, cwd, marker, pathFolders, variables });
      let timer: NodeJS.Timeout | undefined;
      const end = (): void => {
        timer = setTimeout(() => void process.end(), graceMs);
      };
      if (stop.aborted) end();
      stop.addEventListener("abort", end);
      try {
        return await use(process).finally(() => stop.throwIfAborted());
      } finally {
        stop.removeEventListener("abort", end);
        clearTimeout(timer);
        await process.end();
      }
    },
  };
}

export function withTaskSite<T>(options: SiteOptions, task: Task, work: (site: TaskSite) => Promise<T>): Promise<T> {
  const { workspace } = options;
  return withPorts(workspace.host, `${workspace.root} ${task.id}`, (port) => {
    const variables = {
      ...options.variables,
      AUWAI_TASK: task.id,
      AUWAI_WORKSPACE: workspace.handle,
      AUWAI_PORT: String(port),
      PORT: String(port),
    };
    return work({ ...openSite({ ...options, variables }), task });
  });
}

export interface ScriptResult {
  passed: boolean;
  /** How it ended, in words. */
  exit: string;
  /** The end of both streams, in the order they were written, with secrets masked. */
  output: string;
}

/** Runs one of the user's shell lines. */
export function runScript(site: Site, step: "setup" | "check", command: string, cwd: string): Promise<ScriptResult> {
  site.record({ type: "step", step, command, cwd });
  const shell = { program: "/bin/sh", args: ["-c", 'exec /bin/sh -c "$1" 2>&1', step, command] };
  return site.run(shell, cwd, async (process) => {
    const lastWords = recordStream(process, "stdout", site, { length: OUTPUT_LENGTH });
    process.stdin.end();
    process.stderr.resume();
    const exit = await process.exited;
    await process.end();
    const output = maskSecrets(await lastWords()).replaceAll("\0", "");
    return { passed: exit.code === 0, exit: describeExit(exit), output };
  });
}
