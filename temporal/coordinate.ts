// The coordinator starts the workflows and runs them. So it takes no verdict while it is down.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Dispatcher, Temporal } from "../src/agents/environments/fleet/protocol.ts";
import { connect, inTime, runAll, type Sdk } from "./sdk.ts";

export async function coordinate(sdk: Sdk, service: Parameters<Temporal["coordinate"]>[0]): Promise<Dispatcher> {
  const { name, duties, cacheFolder, stop } = service;
  const { namespace } = service.connection;
  const codePath = await bundleWorkflow(sdk, cacheFolder);
  const connection = await connect(sdk, service.connection);
  const worker = await sdk.worker.Worker.create({
    connection,
    namespace,
    identity: name,
    taskQueue: name,
    activities: duties,
    workflowBundle: { codePath },
    enableNonLocalActivities: false,
    maxCachedWorkflows: 1000,
    // How long a workflow waits for a coordinator that was killed, before its successor may take it.
    stickyQueueScheduleToStartTimeout: "2s",
    shutdownForceTime: "5s",
  });
  const { workflow } = new sdk.client.Client({ connection, namespace, identity: name });
  return {
    ended: runAll([worker], connection, stop),
    async dispatch(workflowId, job) {
      const options = { workflowId, taskQueue: name, workflowIdReusePolicy: "REJECT_DUPLICATE" } as const;
      await inTime(workflow.start(job.kind, { ...options, args: [job] })).catch((error) => {
        if (!(error instanceof sdk.client.WorkflowExecutionAlreadyStartedError)) throw error.cause ?? error;
      });
    },
    isRunning: (workflowId) =>
      inTime(workflow.getHandle(workflowId).describe()).then(
        ({ status }) => status.name === "RUNNING",
        (error) => (error instanceof sdk.client.WorkflowNotFoundError ? false : Promise.reject(error.cause ?? error)),
      ),
    cancel: async (workflowId) => void (await inTime(workflow.getHandle(workflowId).cancel())),
  };
}

/** Once for each release of Auwai and of the SDK, and in a process of its own: the bundler's memory is never given back. */
async function bundleWorkflow({ path }: Sdk, folder: string): Promise<string> {
  const source = join(import.meta.dirname, "workflow.js");
  const hash = createHash("sha256")
    .update(readFileSync(source))
    .update(readFileSync(join(path, "../../package.json")));
  const bundle = join(folder, `workflow-${hash.digest("hex").slice(0, 12)}.js`);
  if (!existsSync(bundle))
    await promisify(execFile)(process.execPath, [join(import.meta.dirname, "bundle.js"), path, source, bundle]);
  return bundle;
}
