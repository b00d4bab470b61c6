// The far end of a link. It needs only Node and git, and lives as long as its input is open.

import { createServer, type ServerHttp2Stream } from "node:http2";
import type { Readable, Writable } from "node:stream";
import { toAuwaiError, type Variables } from "../../../../base/index.ts";
import { openWire, WIRE_SETTINGS } from "../wire.ts";
import { cloneCalls } from "./clones.ts";
import { lfsCalls } from "./lfs.ts";
import { Processes } from "./processes.ts";
import { RemoteSession } from "./session-folder.ts";

/** Longer than the other end's, so that it is the first to give up. */
const PATIENCE_MS = 20_000;

export type Calls = ReturnType<typeof cloneCalls> &
  ReturnType<typeof lfsCalls> &
  Processes["calls"] &
  RemoteSession["calls"];

export interface Boot {
  /** The runner's own text. */
  source: Uint8Array;
  /** It ends when the other end falls silent. */
  isWatchful: boolean;
}

/** Returns when the link has gone, and all that was started through it has ended. */
export async function serveLink(
  input: Readable,
  output: Writable,
  env: Variables,
  { source, isWatchful }: Boot,
  stop: AbortSignal,
): Promise<void> {
  const [processes, remoteSession] = [new Processes(env), new RemoteSession(env, source)];
  const calls: Calls = { ...cloneCalls(env), ...lfsCalls(env), ...processes.calls, ...remoteSession.calls };

  const serve = async (stream: ServerHttp2Stream, route = "", name = ""): Promise<void> => {
    if (route === "caller") return remoteSession.awaitCaller(stream);
    stream.respond();
    if (route !== "call") return processes.connect(name, route, stream);
    const pieces: Buffer[] = [];
    await new Promise((ended) => stream.on("data", (piece: Buffer) => pieces.push(piece)).once("end", ended));
    try {
      const result = await calls[name as keyof Calls](JSON.parse(String(Buffer.concat(pieces))));
      stream.end(JSON.stringify({ result }));
    } catch (error) {
      const { message, hint } = toAuwaiError(error);
      stream.end(JSON.stringify({ error: { message, hint } }));
    }
  };

  await new Promise<void>((over) => {
    const wire = openWire(input, output, isWatchful ? PATIENCE_MS : null, over);
    stop.addEventListener("abort", () => over());
    input.once("end", over).once("error", over);
    createServer({ settings: WIRE_SETTINGS })
      .on("session", wire.keepAlive)
      .on("sessionError", () => over())
      .on("stream", (stream: ServerHttp2Stream, headers) => {
        stream.on("error", () => {});
        serve(stream, ...(headers[":path"] ?? "").split("/").slice(1)).catch(() => stream.destroy());
      })
      .emit("connection", wire.socket);
  });
  await processes.close();
  remoteSession.close();
}
