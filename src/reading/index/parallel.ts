// Shares work on many files with other threads. This thread never waits for them: it works too, and in the end it
// does whatever they have not handed in. So a thread that is slow, fails or cannot start costs time, and nothing else.
import { availableParallelism } from "node:os";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { packageFile } from "../../base/index.ts";
import { CLAIMED, type JobInput, type JobName, type JobOutput, type Order, runBatch, USED } from "./jobs.ts";

const BATCH_BYTES = 100_000;
/** What opening a file costs, as bytes of reading it. */
const BYTES_PER_FILE = 2000;
/** Below this, starting a thread takes longer than the work. */
const MIN_SHARED_BATCHES = 20;
/** This thread writes to SQLite, and more than these would only wait for it. */
const MAX_WORKERS = 2;
/** They are kept this long for the next repository, with their code compiled. */
const IDLE_MS = 1000;

let workers: Worker[] = [];
let retirement: NodeJS.Timeout | undefined;

/** Each input with its output, in no set order. */
export function* inParallel<Name extends JobName>(
  name: Name,
  inputs: ReadonlyArray<JobInput<Name>>,
  bytesOf: (input: JobInput<Name>) => number,
): Generator<[JobInput<Name>, JobOutput<Name>]> {
  const batches: Array<Array<JobInput<Name>>> = [];
  let room = 0;
  for (const input of inputs) {
    if (room <= 0) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(input);
    room -= BYTES_PER_FILE + bytesOf(input);
  }
  const counters = new Int32Array(new SharedArrayBuffer(8));
  const ports = batches.length < MIN_SHARED_BATCHES ? [] : hire({ name, batches, counters });
  const pending = new Set(batches.keys());

  const next = (): [position: number, outputs: unknown[]] => {
    for (const port of ports) {
      const received = receiveMessageOnPort(port);
      if (received) return received.message;
    }
    const claimed = Atomics.add(counters, CLAIMED, 1);
    const position = claimed < batches.length ? claimed : (pending.values().next().value as number);
    return [position, runBatch(name, batches[position] ?? [])];
  };
  while (pending.size > 0) {
    const [position, outputs] = next();
    if (!pending.delete(position)) continue;
    Atomics.add(counters, USED, 1);
    Atomics.notify(counters, USED);
    if (pending.size === 0) for (const port of ports) port.close();
    for (const [at, input] of (batches[position] ?? []).entries()) yield [input, outputs[at] as JobOutput<Name>];
  }
}

function hire(order: Omit<Order, "results">): MessagePort[] {
  while (workers.length < Math.min(MAX_WORKERS, availableParallelism() - 1)) {
    const worker = new Worker(packageFile("dist/worker.js"), { execArgv: [] });
    worker.on("error", () => {}).unref();
    workers.push(worker);
  }
  clearTimeout(retirement);
  retirement = setTimeout(() => {
    for (const worker of workers) void worker.terminate();
    workers = [];
  }, IDLE_MS).unref();
  return workers.map((worker) => {
    const { port1, port2 } = new MessageChannel();
    worker.postMessage({ ...order, results: port2 }, [port2]);
    return port1;
  });
}
