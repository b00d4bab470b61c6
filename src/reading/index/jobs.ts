// The work on single files that threads can share, and what they tell each other about it.
import type { MessagePort } from "node:worker_threads";
import { countChunks } from "./chunk-text.ts";
import { describeFile } from "./describe.ts";

const JOBS = { describeFile, countChunks };

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type JobOutput<Name extends JobName> = ReturnType<(typeof JOBS)[Name]>;

export interface Order {
  name: JobName;
  batches: unknown[][];
  /** Shared memory, with the two counters below. */
  counters: Int32Array;
  results: MessagePort;
}

/** The next batch that nobody has begun. */
export const CLAIMED = 0;
/** How many batches the main thread has used. */
export const USED = 1;

export function runBatch(name: JobName, batch: readonly unknown[]): unknown[] {
  return batch.map((input) => JOBS[name](input as never));
}
