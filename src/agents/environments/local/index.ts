// Programs on this machine.
export { localEnvironment, MARKER_VARIABLE } from "./local.ts";
