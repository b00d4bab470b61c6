// The HTTP API and the server of the web UI.
export type { Failure, Job, StreamEvent } from "./protocol.ts";
export { type ServerOptions, startServer } from "./server.ts";
