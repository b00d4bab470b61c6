// One machine's part in a fleet. It takes jobs while it has room, and starts a keeper for each.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { hostname } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { AuwaiError } from "../../base/errors.ts";
import type { Host, Variables } from "../../base/host.ts";
import { tryLock } from "../../base/lock.ts";
import { packageFile } from "../../base/package.ts";
import { waitUntil } from "../../base/processes.ts";
import type { TemporalSettings } from "../definition.ts";
import { hashCredential } from "./berth.ts";
import { BERTH_ID, lastingId, WORKERS_PATH } from "./harbour.ts";
import type { Job, Report, WorkerDuties } from "./protocol.ts";
import { placesTaken, Seat } from "./seat.ts";
import { apiKeyVariableOf, connectionOf, loadTemporal, temporalFailure } from "./temporal.ts";

const START_MS = 60_000;
const UNKNOWN_JOB = "it no longer has this attempt; its machine has restarted, or another worker has the same name";

export interface WorkerOptions extends TemporalSettings {
  name: string;
  capacity: number;
}

export interface WorkerState {
  name: string;
  queue: string;
  capacity: number;
  /** The attempts that are running on it. */
  attempts: number;
}

/** The same after a restart, and different for any two homes. */
export function defaultWorkerName(host: Host): string {
  return `${hostname().split(".")[0]}-${lastingId(host, "worker")}`;
}

/** Runs until `stop` fires. Its agents go on without it. */
export async function runWorker(
  host: Host,
  options: WorkerOptions,
  stop: AbortSignal,
  onReady: (state: WorkerState) => unknown,
): Promise<WorkerState> {
  const { name, queue, capacity } = options;
  const [temporal, connection] = [loadTemporal(host), connectionOf(host, options)];
  const folder = join(host.home, "workers", name);
  const seats = join(folder, "seats");
  mkdirSync(seats, { recursive: true });
  const release = tryLock(join(folder, "lock"));
  if (!release)
    throw new AuwaiError("refused", `the worker ${name} is already running`, "give this one another --name");

  const state = (): WorkerState => ({ name, queue, capacity, attempts: placesTaken(seats) });
  const duties = dutiesOf(name, folder, agentVariables(host.env, options));
  try {
    const freePlaces = (): number => capacity - placesTaken(seats);
    const { ended } = await temporal.work({ connection, name, queue, duties, freePlaces, stop });
    await Promise.all([ended, onReady(state())]);
    return state();
  } catch (error) {
    throw temporalFailure(options, error);
  } finally {
    release();
  }
}

/** The worker's own, as over SSH, but not those that would let an agent reach Temporal or pass for another. */
function agentVariables(env: Variables, settings: TemporalSettings): Variables {
  const isKept = (name: string): boolean => name !== apiKeyVariableOf(settings) && !name.startsWith("AUWAI_");
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => isKept(name)));
  return { ...kept, PATH: [env.PATH, dirname(process.execPath)].filter(Boolean).join(delimiter) };
}

function dutiesOf(worker: string, folder: string, env: Variables): WorkerDuties {
  const seatOf = ({ berth }: Job): Seat => {
    if (!BERTH_ID.test(berth)) throw new Error("this job is not one of Auwai's");
    return new Seat(join(folder, "seats", berth));
  };
  return {
    async claim(job) {
      const seat = seatOf(job);
      const credential = seat.read("claim")?.credential ?? randomBytes(32).toString("base64url");
      seat.write("claim", { kind: job.kind, credential });
      return { worker, folder: join(folder, "clones"), credentialHash: hashCredential(credential) };
    },
    async attend(job, url, leave) {
      const seat = seatOf(job);
      if (url === null) {
        if (seat.hasStarted) seat.write("url", null);
        else seat.remove();
        return { state: "ended" };
      }
      if (!seat.read("claim")) return { state: "cut off", cause: UNKNOWN_JOB };
      seat.write("url", `${url}${WORKERS_PATH}${job.berth}`);
      if (!seat.hasStarted) await startKeeper(seat, env);
      return watch(seat, url, job.lostAfterMs / 3, leave);
    },
  };
}

async function startKeeper(seat: Seat, env: Variables): Promise<void> {
  const args = [packageFile("dist/keeper.js"), seat.folder];
  let hasGone = false;
  const keeper = spawn(process.execPath, args, { env, cwd: "/", detached: true, stdio: "ignore" });
  for (const event of ["exit", "error"]) keeper.on(event, () => (hasGone = true));
  keeper.unref();
  await waitUntil(() => hasGone || seat.hasStarted, START_MS);
}

/** A keeper that cannot reach the coordinator is reported, since the address may have changed. */
async function watch(seat: Seat, url: string, patienceMs: number, leave: AbortSignal): Promise<Report> {
  let [lastConnected, hasConnected] = [Date.now(), false];
  await waitUntil(() => {
    if (seat.read("status")?.trouble === null) [lastConnected, hasConnected] = [Date.now(), true];
    return leave.aborted || !seat.isRunning || Date.now() - lastConnected > patienceMs;
  });
  if (!seat.isRunning) return { state: "ended" };
  if (leave.aborted || hasConnected) return { state: "interrupted" };
  return { state: "cut off", cause: `it cannot reach the coordinator at ${url}: ${seat.read("status")?.trouble}` };
}
