// The detached process behind one session. Usage: supervisor.js WORKSPACE_ROOT SESSION_ID, with an IPC channel.

import { createHost } from "../../base/index.ts";
import { Halt, type LaunchSpec, supervise } from "../../flows/supervisor/index.ts";
import { openWorkspace } from "../../workspace/index.ts";

const [root = "", id = ""] = process.argv.slice(2);
const host = createHost({ cwd: root, env: process.env });

const stop = new AbortController();
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => stop.abort(new Halt("stopped")));

function awaitSpec(): Promise<LaunchSpec | undefined> {
  return new Promise((resolve) => {
    process.once("message", (spec: LaunchSpec) => resolve(spec));
    // A launch spec that came just before the channel closed is delivered on a later tick.
    process.once("disconnect", () => setImmediate(() => resolve(undefined)));
    process.send?.("locked", undefined, undefined, (error: Error | null) => error && resolve(undefined));
  });
}

void supervise(openWorkspace(host, root), id, awaitSpec, stop).then(() => host.databases.closeAll());
