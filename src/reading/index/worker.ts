// A thread that takes batches from parallel.ts for as long as there are any.
import { parentPort } from "node:worker_threads";
import { CLAIMED, type Order, runBatch, USED } from "./jobs.ts";

/** Results wait in memory until they are used, so a thread stays at most this far ahead. */
const MAX_LEAD = 8;
/** The main thread has given the job up if it uses nothing for this long. */
const PATIENCE_MS = 10_000;

parentPort?.on("message", ({ name, batches, counters, results }: Order) => {
  for (;;) {
    const used = Atomics.load(counters, USED);
    const claimed = Atomics.load(counters, CLAIMED);
    if (claimed < batches.length && claimed - used > MAX_LEAD) {
      if (Atomics.wait(counters, USED, used, PATIENCE_MS) === "timed-out") return;
      continue;
    }
    const position = Atomics.add(counters, CLAIMED, 1);
    const batch = batches[position];
    if (!batch) return;
    results.postMessage([position, runBatch(name, batch)]);
  }
});
