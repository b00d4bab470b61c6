// Where a task's programs run. Its setup, its agent and its check all get the same variables and ports.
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
  task: Task;
  environment: EnvironmentDefinition;
  marker: string;
  variables?: Variables;
  pathFolders?: readonly string[];
  /** Ends whatever is running. */
  stop: AbortSignal;
  record(event: SessionEvent): void;
}

export interface Site extends SiteOptions {
  /** Runs a program for as long as `use` takes. Throws the reason of `stop` when that cut it short. */
  run<T>(command: Command, cwd: string, use: (process: AgentProcess) => Promise<T>): Promise<T>;
}

export function withSite<T>(options: SiteOptions, work: (site: Site) => Promise<T>): Promise<T> {
  const { workspace, task, marker, stop, pathFolders = [] } = options;
  const environment = openEnvironment(workspace.host, options.environment);
  return withPorts(workspace.host, `${workspace.root} ${task.id}`, (port) => {
    const variables = {
      ...options.variables,
      AUWAI_TASK: task.id,
      AUWAI_WORKSPACE: workspace.handle,
      AUWAI_PORT: String(port),
      PORT: String(port),
    };
    return work({
      ...options,
      async run({ program, args }, cwd, use) {
        stop.throwIfAborted();
        const process = await environment.start({ program, args, cwd, marker, pathFolders, variables });
        const end = (): void => void process.end();
        if (stop.aborted) end();
        stop.addEventListener("abort", end);
        try {
          const result = await use(process);
          stop.throwIfAborted();
          return result;
        } finally {
          stop.removeEventListener("abort", end);
          await process.end();
        }
      },
    });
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
    const lastWords = recordStream(process, "stdout", site, OUTPUT_LENGTH);
    process.stdin.end();
    process.stderr.resume();
    const exit = await process.exited;
    await process.end();
    const output = maskSecrets(await lastWords()).replaceAll("\0", "");
    return { passed: exit.code === 0, exit: describeExit(exit), output };
  });
}
