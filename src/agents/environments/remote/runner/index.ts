// The program on the far side of a link. It needs only Node and git.
export type { Capture } from "./capture.ts";
export { type Forwarded, forwardCall } from "./forward.ts";
export { type Boot, type Calls, serveLink } from "./server.ts";
