// The detached process behind one job on a fleet's worker. Usage: relay.js JOB_FOLDER
import { JobFolder, runRelay } from "../../agents/environments/fleet/index.ts";

const stop = new AbortController();
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => stop.abort());

void runRelay(new JobFolder(process.argv[2] ?? ""), process.env, stop.signal).finally(() => process.exit());
