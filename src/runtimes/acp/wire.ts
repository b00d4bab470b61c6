// The protocol's messages on a process's pipes. The SDK's own stream queues all that arrives. This one reads no faster
// than messages are handled, so an agent that floods its output waits on the pipe.
import type { AnyMessage, Stream } from "@agentclientprotocol/sdk/unstable";
import { AuwaiError } from "../../base/errors.ts";
import type { AgentProcess } from "../../base/processes.ts";
import { shorten } from "../../base/text.ts";
import type { Turn } from "../runtime.ts";

const MB = 2 ** 20;
const MAX_MESSAGE_BYTES = 8 * MB;
/** An update only feeds the transcript, so a large one, such as an image, is passed over. */
const MAX_UPDATE_BYTES = MB / 2;
const UPDATE_HEAD = /^\s*\{[^{]*"method"\s*:\s*"session\/update"/;
const HEAD_BYTES = 200;
const MAX_STRAY_LENGTH = 8000;
const NEWLINE = 0x0a;

export function openWire({ stdin, stdout }: AgentProcess, turn: Pick<Turn, "record">): Stream {
  const messages = readMessages(stdout, turn);
  return {
    readable: new ReadableStream<AnyMessage>(
      {
        async pull(controller) {
          const { done, value } = await messages.next();
          if (done) controller.close();
          else controller.enqueue(value);
        },
      },
      { highWaterMark: 0 },
    ),
    writable: new WritableStream({
      // Waiting for the pipe to drain would only move the queue into the SDK.
      write(message) {
        if (stdin.writableLength > MAX_MESSAGE_BYTES) throw breach("does not read what it is sent");
        stdin.write(`${JSON.stringify(message)}\n`);
      },
    }),
  };
}

async function* readMessages(
  input: AsyncIterable<Buffer>,
  turn: Pick<Turn, "record">,
): AsyncGenerator<AnyMessage, void> {
  const print = (text: string): void => turn.record({ type: "output", stream: "stdout", text });
  const line = new PartialLine();
  for await (const chunk of input) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      line.add(chunk.subarray(start, end));
      start = end + 1;
      const text = line.take();
      const message = text === undefined ? undefined : parse(text);
      if (message) yield message;
      else if (text === undefined) print(`[an update of over ${MAX_UPDATE_BYTES / 1024} KB was left out]\n`);
      else if (text.trim() !== "") print(`${shorten(text, MAX_STRAY_LENGTH)}\n`);
    }
    line.add(chunk.subarray(start));
  }
}

class PartialLine {
  /** Undefined once the line is passed over. */
  #pieces: Buffer[] | undefined = [];
  #size = 0;

  add(piece: Buffer): void {
    const before = this.#size;
    this.#size += piece.length;
    if (this.#size > MAX_MESSAGE_BYTES) throw breach(`sent a line of over ${MAX_MESSAGE_BYTES / MB} MB`);
    if (!this.#pieces) return;
    this.#pieces.push(piece);
    const hasGrownLarge = before <= MAX_UPDATE_BYTES && this.#size > MAX_UPDATE_BYTES;
    if (hasGrownLarge && UPDATE_HEAD.test(Buffer.concat(this.#pieces, HEAD_BYTES).toString())) this.#pieces = undefined;
  }

  take(): string | undefined {
    const pieces = this.#pieces;
    this.#pieces = [];
    this.#size = 0;
    return pieces && (pieces.length === 1 ? pieces[0] : Buffer.concat(pieces))?.toString();
  }
}

/** Undefined for whatever else a program prints, such as a banner or a log. */
function parse(line: string): AnyMessage | undefined {
  if (!line.includes('"jsonrpc"')) return undefined;
  try {
    const value = JSON.parse(line);
    return value.jsonrpc === "2.0" ? value : undefined;
  } catch {
    return undefined;
  }
}

function breach(what: string): AuwaiError {
  return new AuwaiError("invalid", `the agent ${what}`, "check that its program speaks the Agent Client Protocol");
}
