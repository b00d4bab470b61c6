// What both ends of a link share. A link is HTTP/2 over one program's standard input and output, which gives any
// number of streams, each with its own flow control.
import type { Http2Session, Settings } from "node:http2";
import { Duplex, type Readable, Transform, type Writable } from "node:stream";

const PING_MS = 1000;
const WINDOW_BYTES = 2 ** 20;

/** The default window would hold a distant machine to 64 KB for each round trip. */
export const WIRE_SETTINGS: Settings = { initialWindowSize: WINDOW_BYTES };

/** Calls `onSilence` when the other end has sent nothing, not even a ping, for `patienceMs`. Null is for ever. */
export function openWire(
  input: Readable,
  output: Writable,
  patienceMs: number | null,
  onSilence: () => void,
): { socket: Duplex; keepAlive(session: Http2Session): void } {
  // Counted in ticks, so that a process which was busy or asleep does not blame the other end.
  let silentTicks = 0;
  const heard = new Transform({
    transform(bytes, _, done) {
      silentTicks = 0;
      done(null, bytes);
    },
  });
  const socket = Duplex.from({ readable: input.pipe(heard), writable: output }).on("error", () => {});
  return {
    socket,
    keepAlive(session) {
      session.setLocalWindowSize(WINDOW_BYTES * 16);
      if (patienceMs === null) return;
      let isPinging = false;
      const timer = setInterval(() => {
        if (session.destroyed) return clearInterval(timer);
        if (++silentTicks * PING_MS > patienceMs) onSilence();
        if (isPinging || session.destroyed) return;
        isPinging = true;
        session.ping(() => {
          isPinging = false;
        });
      }, PING_MS).unref();
    },
  };
}
