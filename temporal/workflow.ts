// One job, from the queue to the end of its runner. The coordinator runs this code, and replays it after a restart, so
// a change to the order of its calls needs Temporal's `patched`.
import { ActivityFailure, proxyActivities, proxyLocalActivities, TimeoutFailure } from "@temporalio/workflow";
import type { CoordinatorDuties, Job, Placement, Report } from "../src/agents/environments/fleet/protocol.ts";
import { ownQueue } from "./queues.ts";

export interface WorkerActivities {
  claim(job: Job): Promise<Placement>;
  attend(job: Job, url: string | null): Promise<Report>;
}

const ANSWER_MS = 8000;
/**
 * A third of `lostAfterMs` goes to the heartbeat, and a third to each of these. With only one, an outage of Temporal
 * itself could use it up.
 */
const CHANCES = 2;

const coordinator = proxyLocalActivities<CoordinatorDuties>({ startToCloseTimeout: "1m" });

export async function attempt(job: Job): Promise<void> {
  const placement = await place(job);
  if (!placement) return coordinator.giveUp(job, `${job.worker} does not answer`);

  const worker = proxyActivities<WorkerActivities>({
    taskQueue: ownQueue(job.queue, placement.worker),
    scheduleToStartTimeout: job.lostAfterMs / 3,
    heartbeatTimeout: job.lostAfterMs / 3,
    startToCloseTimeout: "3650d",
    // Each try needs the coordinator's present address, and its word that the job is still wanted.
    retry: { maximumAttempts: 1 },
  });
  for (let missed = 0; ; ) {
    const url = await coordinator.admit(job, placement);
    const report = await worker.attend(job, url).catch(reportOf);
    if (url === null) return;
    if (report.state === "ended") return coordinator.giveUp(job, "its runner ended");
    missed = report.state === "cut off" ? missed + 1 : 0;
    // One more round tells the worker, whose agent would otherwise go on beside its successor.
    if (report.state === "cut off" && missed >= CHANCES) await coordinator.giveUp(job, report.cause);
  }
}

/** The same steps, under a name of their own in Temporal's lists. */
export function visit(job: Job): Promise<void> {
  return attempt(job);
}

async function place(job: Job): Promise<Placement | undefined> {
  const claim = (taskQueue: string, scheduleToStartTimeout?: number): Promise<Placement> =>
    proxyActivities<WorkerActivities>({
      taskQueue,
      scheduleToStartTimeout,
      startToCloseTimeout: ANSWER_MS,
      retry: { initialInterval: 100, maximumInterval: ANSWER_MS },
    }).claim(job);
  if (job.worker === null) return claim(job.queue);
  return claim(ownQueue(job.queue, job.worker), ANSWER_MS).catch((error) => {
    if (!(error instanceof ActivityFailure && error.cause instanceof TimeoutFailure)) throw error;
    return job.kind === "attempt" ? claim(job.queue) : undefined;
  });
}

/** A missed heartbeat is no loss yet: the worker may be restarting, and would find its runner again. */
function reportOf(error: unknown): Report {
  if (!(error instanceof ActivityFailure)) throw error;
  if (!(error.cause instanceof TimeoutFailure))
    return { state: "cut off", cause: error.cause?.message ?? error.message };
  if (error.cause.timeoutType === "HEARTBEAT") return { state: "interrupted" };
  return { state: "cut off", cause: "it no longer answers Temporal" };
}
