// A command gives its memory back by exiting, but a thread lives on. V8 would let its garbage pile up, and with it
// closed databases: SQLite's binding keeps their files and caches until their statements are collected.
import { Session } from "node:inspector";
import { getHeapStatistics } from "node:v8";

const MAX_CALLS = 16;
const MAX_GROWTH_BYTES = 10 * 2 ** 20;

let calls = 0;
let baseline = 0;

function memoryInUse(): number {
  const { total_physical_size, external_memory } = getHeapStatistics();
  return total_physical_size + external_memory;
}

/** For the end of each call. */
export function tidyIfDue(): void {
  if (++calls < MAX_CALLS && memoryInUse() < baseline + MAX_GROWTH_BYTES) return;
  calls = 0;
  // The one way to ask for a collection that needs no flag. A flag would void the stored bytecode.
  const session = new Session();
  session.connect();
  session.post("HeapProfiler.collectGarbage", () => {
    baseline = memoryInUse();
    setImmediate(() => session.disconnect());
  });
}
