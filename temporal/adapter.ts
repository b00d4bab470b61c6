// Auwai's only use of the Temporal SDK. It is built apart from src/, which therefore checks and runs without the SDK.
import type { Temporal } from "../src/agents/environments/fleet/protocol.ts";
import { coordinate } from "./coordinate.ts";
import { connect, inTime, loadSdk } from "./sdk.ts";
import { work } from "./work.ts";

const ACTIVITY_QUEUE = 2;

/** A process has one runtime. */
let isInstalled = false;

export function adapt(path: string, warn: (message: string) => void): Temporal {
  const sdk = loadSdk(path);
  const { Runtime, DefaultLogger, makeTelemetryFilterString } = sdk.worker;
  if (!isInstalled) {
    const filter = makeTelemetryFilterString({ core: "ERROR", other: "ERROR" });
    Runtime.install({
      shutdownSignals: [],
      logger: new DefaultLogger("ERROR", ({ message }) => warn(`Temporal: ${message}`)),
      telemetryOptions: { logging: { filter, forward: {} } },
    });
  }
  isInstalled = true;
  return {
    work: (service) => work(sdk, service),
    coordinate: (service) => coordinate(sdk, service),
    async workersOn(settings, name) {
      const connection = await connect(sdk, settings);
      const request = { namespace: settings.namespace, taskQueue: { name }, taskQueueType: ACTIVITY_QUEUE };
      const { pollers } = await inTime(connection.workflowService.describeTaskQueue(request)).finally(() =>
        connection.close(),
      );
      return pollers.flatMap(({ identity }) => identity ?? []).sort();
    },
  };
}
