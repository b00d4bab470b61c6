// The coordinator's part in a fleet: it turns each notice into a workflow, runs the workflows, and passes their
// verdicts on to the berths. It does nothing until an environment on Temporal exists.
import { type FSWatcher, watch } from "node:fs";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../base/errors.ts";
import type { Host } from "../../base/host.ts";
import { tryLock } from "../../base/lock.ts";
import { digest } from "../../base/text.ts";
import { environmentsOf } from "../catalog.ts";
import type { TemporalDefinition } from "../definition.ts";
import { harbourFolder, markCoordinator, type Notice, postedIds, readNotice, removeNotice, tell } from "./harbour.ts";
import type { CoordinatorDuties, Dispatcher } from "./protocol.ts";
import { connectionOf, loadTemporal, temporalFailure } from "./temporal.ts";

const SWEEP_MS = 1000;
const RETRY_MS = 1000;
/** A dispatch is repeated this often, in case Temporal has lost its state. */
const REPEAT_MS = 30_000;

/** `url` is where workers reach this server, unless an environment names another. Returns when `stop` fires. */
export async function coordinate(host: Host, url: string, stop: AbortSignal): Promise<void> {
  const coordinator = new Coordinator(host, url, stop);
  let release: (() => void) | undefined;
  let watcher: FSWatcher | undefined;
  while (!stop.aborted) {
    try {
      const fleets = environmentsOf(host)
        .all()
        .filter((each) => each.kind === "temporal");
      // A second server for one home stands by.
      if (fleets.length > 0) release ??= tryLock(harbourFolder(host, "lock"));
      if (release) {
        markCoordinator(host);
        for (const fleet of fleets) coordinator.connect(fleet).catch(() => {});
        watcher ??= watch(harbourFolder(host, "notices"), () => coordinator.sweep()).on("error", () => {});
        coordinator.sweep();
      }
    } catch (error) {
      coordinator.warnOnce(messageOf(error));
    }
    await sleep(SWEEP_MS, undefined, { signal: stop }).catch(() => {});
  }
  watcher?.close();
  release?.();
}

class Coordinator {
  readonly #host: Host;
  readonly #stop: AbortSignal;
  readonly #duties: CoordinatorDuties;
  /** By connection. */
  readonly #dispatchers = new Map<string, Promise<Dispatcher>>();
  /** By berth, those that wait for a worker. It fires with the reason "placed" or "withdrawn". */
  readonly #waiting = new Map<string, AbortController>();
  readonly #warned = new Set<string>();

  constructor(host: Host, url: string, stop: AbortSignal) {
    [this.#host, this.#stop] = [host, stop];
    this.#duties = {
      admit: async ({ berth, coordinatorUrl }, placement) => {
        this.#waiting.get(berth)?.abort("placed");
        return (await tell(berth, { type: "placed", placement })) ? (coordinatorUrl ?? url) : null;
      },
      giveUp: async ({ berth }, cause) => void (await tell(berth, { type: "lost", cause })),
    };
  }

  warnOnce(message: string): void {
    if (!this.#warned.has(message) && !this.#stop.aborted) this.#host.warn(message);
    this.#warned.add(message);
  }

  sweep(): void {
    const posted = new Set(postedIds(this.#host));
    for (const [id, wait] of this.#waiting) {
      if (posted.delete(id)) continue;
      wait.abort("withdrawn");
      this.#waiting.delete(id);
    }
    for (const id of posted) {
      const [notice, wait] = [readNotice(this.#host, id), new AbortController()];
      this.#waiting.set(id, wait);
      if (notice) this.#dispatch(notice, wait.signal).catch((error) => this.warnOnce(messageOf(error)));
      else removeNotice(this.#host, id);
    }
  }

  connect(definition: TemporalDefinition): Promise<Dispatcher> {
    const { address, namespace, tls, tlsCa, tlsCert, tlsKey, tlsServerName, apiKeyVariable } = definition;
    const key = JSON.stringify([address, namespace, tls, tlsCa, tlsCert, tlsKey, tlsServerName, apiKeyVariable]);
    const known = this.#dispatchers.get(key);
    if (known) return known;

    const host = this.#host;
    const open = async (): Promise<Dispatcher> =>
      loadTemporal(host).coordinate({
        connection: connectionOf(host, definition),
        name: `auwai-coordinator-${digest(`${hostname()} ${host.home}`, 12)}`,
        cacheFolder: harbourFolder(host),
        ...{ duties: this.#duties, stop: this.#stop },
      });
    const opening = open();
    this.#dispatchers.set(key, opening);
    void opening
      .then(({ ended }) => ended)
      .catch((error) => {
        const { message, hint } = temporalFailure(definition, error);
        this.warnOnce(`${definition.name}: ${message}\n${hint}`);
      })
      .then(() => this.#dispatchers.delete(key));
    return opening;
  }

  /** A Temporal that is down is waited for. One that has never answered is given up, as a mistake in the settings. */
  async #dispatch({ workflowId, job, definition }: Notice, over: AbortSignal): Promise<void> {
    const deadline = Date.now() + job.lostAfterMs;
    const signal = AbortSignal.any([over, this.#stop]);
    let dispatcher: Dispatcher | undefined;
    while (!signal.aborted) {
      let pause = REPEAT_MS;
      try {
        if (!(await tell(job.berth, { type: "roll call" }))) removeNotice(this.#host, job.berth);
        else {
          dispatcher = await this.connect(definition);
          await dispatcher.dispatch(workflowId, job);
        }
      } catch (error) {
        const { message, hint } = temporalFailure(definition, error);
        const isHopeless = !dispatcher && Date.now() > deadline;
        if (!signal.aborted)
          await tell(job.berth, isHopeless ? { type: "failed", message, hint } : { type: "delayed", cause: message });
        pause = RETRY_MS;
      }
      await sleep(pause, undefined, { signal }).catch(() => {});
    }
    // One that is left would end as soon as a worker took it.
    if (over.reason === "withdrawn") await dispatcher?.cancel(workflowId).catch(() => {});
  }
}
