// A worker polls two queues: the pool's while it has room, and its own always.
import { setTimeout as sleep } from "node:timers/promises";
import type { ActivitySlotInfo, CustomSlotSupplier } from "@temporalio/worker";
import type { Running, Temporal } from "../src/agents/environments/fleet/protocol.ts";
import { ownQueue } from "./queues.ts";
import { connect, runAll, type Sdk } from "./sdk.ts";
import type { WorkerActivities } from "./workflow.ts";

const HEARTBEAT_MS = 500;
const LOOK_MS = 100;

export async function work(sdk: Sdk, service: Parameters<Temporal["work"]>[0]): Promise<Running> {
  const { name, queue, duties, freePlaces, stop } = service;
  const connection = await connect(sdk, service.connection);
  const activities: WorkerActivities = {
    claim: duties.claim,
    // A cancellation only ends the watching. Whether the runner may go on is for the coordinator to say.
    attend(job, url) {
      const context = sdk.activity.Context.current();
      const timer = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
      return duties.attend(job, url, context.cancellationSignal).finally(() => clearInterval(timer));
    },
  };
  const common = {
    connection,
    activities,
    identity: name,
    namespace: service.connection.namespace,
    maxHeartbeatThrottleInterval: 1000,
    shutdownForceTime: 5000,
  };
  const unused = { type: "fixed-size", numSlots: 2 } as const;
  const tuner = {
    activityTaskSlotSupplier: whileThereIsRoom(freePlaces),
    workflowTaskSlotSupplier: unused,
    localActivityTaskSlotSupplier: unused,
    nexusTaskSlotSupplier: unused,
  };
  const workers = [
    await sdk.worker.Worker.create({ ...common, taskQueue: queue, tuner, maxConcurrentActivityTaskPolls: 2 }),
    await sdk.worker.Worker.create({
      ...common,
      taskQueue: ownQueue(queue, name),
      maxConcurrentActivityTaskExecutions: 2000,
    }),
  ];
  return { ended: runAll(workers, connection, stop) };
}

/** A fixed number of slots would not count the agents that were running before the worker restarted. */
function whileThereIsRoom(freePlaces: () => number): CustomSlotSupplier<ActivitySlotInfo> {
  let reserved = 0;
  return {
    type: "custom",
    async reserveSlot(_, signal) {
      while (reserved >= freePlaces()) await sleep(LOOK_MS, undefined, { signal });
      reserved++;
      return {};
    },
    tryReserveSlot: () => null,
    markSlotUsed() {},
    releaseSlot: () => void reserved--,
  };
}
