// Programs on any machine that gives a shell.
export { CONNECT_MS, Link, type Shell, unreachable } from "./link.ts";
export { linkThrough, missingProgram } from "./program-link.ts";
export { RemoteEnvironment } from "./remote.ts";
