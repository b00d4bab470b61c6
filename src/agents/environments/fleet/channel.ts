// A stream that outlasts its connections. What is written goes out in numbered batches, each of which is kept until
// the other end has acknowledged it. A new connection repeats them, and the other end drops those that it has had.
import { Duplex } from "node:stream";
import type { WebSocket } from "ws";

/** A message is the last number received, its own number (0 if it only acknowledges), then bytes (none at the end). */
const NUMBER_BYTES = 6;
const HEADER_BYTES = 2 * NUMBER_BYTES;
const BATCH_BYTES = 2 ** 18;
const UNACKNOWLEDGED_BYTES = 2 ** 21;
/** The link inside has flow control of its own, which keeps an honest sender well below this. */
const UNREAD_BYTES = 2 ** 26;
const ACKNOWLEDGE_MS = 50;

export const SOCKET_SETTINGS = { maxPayload: HEADER_BYTES + BATCH_BYTES, perMessageDeflate: false };

export class Channel extends Duplex {
  #socket: WebSocket | undefined;
  /** The batches after `#acknowledged`, in order. */
  readonly #outbox: Buffer[] = [];
  #outboxBytes = 0;
  #acknowledged = 0;
  #received = 0;
  #unconfirmedBytes = 0;
  #timer: NodeJS.Timeout | undefined;
  #waiting: { untilBytes: number; done(): void } | undefined;

  /** It takes the place of any earlier one. */
  attach(socket: WebSocket): void {
    if (this.destroyed) {
      socket.terminate();
      return;
    }
    this.#socket?.terminate();
    this.#socket = socket.on("error", () => {});
    socket.on("message", (message: Buffer) => this.#socket === socket && this.#take(message));
    this.#send(0);
    for (const [at, batch] of this.#outbox.entries()) this.#send(this.#acknowledged + at + 1, batch);
  }

  override _writev(pieces: Array<{ chunk: Buffer }>, done: () => void): void {
    const bytes = Buffer.concat(pieces.map(({ chunk }) => chunk));
    for (let start = 0; start < bytes.length; start += BATCH_BYTES)
      this.#post(bytes.subarray(start, start + BATCH_BYTES));
    this.#waiting = { untilBytes: UNACKNOWLEDGED_BYTES, done };
    this.#release();
  }

  /** It has finished once the other end has everything. */
  override _final(done: () => void): void {
    this.#post(Buffer.alloc(0));
    this.#waiting = { untilBytes: 0, done };
  }

  /** The socket is never paused: acknowledgements would wait behind data, and a reader may be waiting for its own write. */
  override _read(): void {}

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#send(0);
    this.#socket?.terminate();
    this.#socket = undefined;
    done(error);
  }

  #post(batch: Buffer): void {
    this.#outboxBytes += HEADER_BYTES + batch.length;
    this.#send(this.#acknowledged + this.#outbox.push(batch), batch);
  }

  #send(number: number, batch: Buffer = Buffer.alloc(0)): void {
    clearTimeout(this.#timer);
    [this.#timer, this.#unconfirmedBytes] = [undefined, 0];
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUIntBE(this.#received, 0, NUMBER_BYTES);
    header.writeUIntBE(number, NUMBER_BYTES, NUMBER_BYTES);
    this.#socket?.send(Buffer.concat([header, batch]));
  }

  #take(message: Buffer): void {
    if (message.length < HEADER_BYTES) return void this.#socket?.terminate();
    const [acknowledged, number] = [
      message.readUIntBE(0, NUMBER_BYTES),
      message.readUIntBE(NUMBER_BYTES, NUMBER_BYTES),
    ];
    for (const batch of this.#outbox.splice(0, Math.max(0, acknowledged - this.#acknowledged))) {
      this.#acknowledged++;
      this.#outboxBytes -= HEADER_BYTES + batch.length;
    }
    if (number === this.#received + 1) this.#accept(message.subarray(HEADER_BYTES));
    this.#release();
  }

  #accept(batch: Buffer): void {
    this.#received++;
    this.#unconfirmedBytes += batch.length;
    if (batch.length === 0 || this.#unconfirmedBytes >= BATCH_BYTES) this.#send(0);
    else this.#timer ??= setTimeout(() => this.#send(0), ACKNOWLEDGE_MS);
    this.push(batch.length === 0 ? null : batch);
    if (this.readableLength > UNREAD_BYTES) this.destroy();
  }

  #release(): void {
    const waiting = this.#waiting;
    if (!waiting || this.#outboxBytes > waiting.untilBytes) return;
    this.#waiting = undefined;
    waiting.done();
  }
}
