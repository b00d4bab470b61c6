// The detached process behind one job on a fleet's worker. Usage: keeper.js SEAT_FOLDER
import { keep } from "./environments/fleet/keeper.ts";
import { Seat } from "./environments/fleet/seat.ts";

const stop = new AbortController();
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => stop.abort());

void keep(new Seat(process.argv[2] ?? ""), process.env, stop.signal).finally(() => process.exit());
