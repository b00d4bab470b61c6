// The MCP server.
export { createServer } from "./server.ts";
export { serveStreams } from "./stdio.ts";
