// The server on a pair of streams.
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { type JSONRPCMessage, serializeMessage } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { createServer, type ServerOptions } from "./server.ts";

/** Serves clients of any protocol revision, until `input` ends or `output` breaks. */
export async function serveStreams(input: Readable, output: Writable, options: ServerOptions): Promise<void> {
  const closed = new AbortController();

  class FlushingTransport extends StdioServerTransport {
    /** The SDK's own resolves as soon as the stream has taken the text, even when the write then fails. */
    override send(message: JSONRPCMessage): Promise<void> {
      return new Promise((resolve, reject) => {
        output.write(serializeMessage(message), (error) => (error ? reject(error) : resolve()));
      });
    }

    override async close(): Promise<void> {
      await super.close();
      closed.abort();
    }
  }

  serveStdio(() => createServer({ ...options, shutdown: closed.signal }), {
    transport: new FlushingTransport(input, output),
    onerror: (error) => options.warn?.(error.message),
  });
  await once(closed.signal, "abort");
  input.destroy();
}
