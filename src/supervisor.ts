// The detached process behind one session. Usage: supervisor.js WORKSPACE_ROOT SESSION_ID, with an IPC channel.

import { createHost } from "./base/host.ts";
import type { Orders } from "./sessions/orders.ts";
import { supervise } from "./sessions/supervise.ts";
import { Halt } from "./sessions/watch.ts";
import { openWorkspace } from "./workspace/workspace.ts";

const [root = "", id = ""] = process.argv.slice(2);
const host = createHost({ cwd: root, env: process.env });

const stop = new AbortController();
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => stop.abort(new Halt("stopped")));

function awaitOrders(): Promise<Orders | undefined> {
  return new Promise((resolve) => {
    process.once("message", (orders: Orders) => resolve(orders));
    // Orders that came just before the channel closed are delivered on a later tick.
    process.once("disconnect", () => setImmediate(() => resolve(undefined)));
    process.send?.("locked", undefined, undefined, (error: Error | null) => error && resolve(undefined));
  });
}

void supervise(openWorkspace(host, root), id, awaitOrders, stop).then(() => host.databases.closeAll());
