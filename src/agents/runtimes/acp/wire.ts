// The protocol's messages on a process's pipes. The SDK's own stream queues all that arrives. This one reads no faster
// than messages are handled, so an agent that floods its output waits on the pipe.
import type { AnyMessage, Stream } from "@agentclientprotocol/sdk/unstable";
import { type AgentProcess, AuwaiError, shorten } from "../../../base/index.ts";
import type { Turn } from "../runtime.ts";

const MAX_LINE_MB = 8;
const MAX_LINE_LENGTH = MAX_LINE_MB * 2 ** 20;
/** An update or a stray line only feeds the transcript, so a large one, such as an image, is passed over. */
const MAX_RECORDED_KB = 512;
const DISPENSABLE = /^\s*(?:[^{\s]|\{[^{]*"method"\s*:\s*"session\/update")/;
const MAX_STRAY_LENGTH = 8000;

export function openWire({ stdin, stdout }: AgentProcess, turn: Pick<Turn, "record">): Stream {
  const messages = readMessages(stdout.setEncoding("utf8"), turn);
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
        if (stdin.writableLength > MAX_LINE_LENGTH) throw breach("does not read what it is sent");
        stdin.write(`${JSON.stringify(message)}\n`);
      },
    }),
  };
}

async function* readMessages(
  input: AsyncIterable<string>,
  turn: Pick<Turn, "record">,
): AsyncGenerator<AnyMessage, void> {
  const print = (text: string): void => turn.record({ type: "output", stream: "stdout", text: `${text}\n` });
  let line = new PartialLine();
  for await (const chunk of input) {
    const pieces = chunk.split("\n");
    const rest = pieces.pop() ?? "";
    for (const piece of pieces) {
      const { text } = line.add(piece);
      line = new PartialLine();
      const message = text === undefined ? undefined : parse(text);
      if (message) yield message;
      else if (text === undefined) print(`[a line of over ${MAX_RECORDED_KB} KB was left out]`);
      else if (text.trim() !== "") print(shorten(text, MAX_STRAY_LENGTH));
    }
    line.add(rest);
  }
}

class PartialLine {
  /** Undefined once the line is passed over. */
  text: string | undefined = "";
  #length = 0;
  #isKept = false;

  add(piece: string): this {
    this.#length += piece.length;
    if (this.#length > MAX_LINE_LENGTH) throw breach(`sent a line of over ${MAX_LINE_MB} MB`);
    if (this.text === undefined) return this;
    this.text += piece;
    if (this.#isKept || this.#length <= MAX_RECORDED_KB * 1024) return this;
    if (DISPENSABLE.test(this.text)) this.text = undefined;
    else this.#isKept = true;
    return this;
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
  return new AuwaiError("malformed", `the agent ${what}`, "check that its program speaks the Agent Client Protocol");
}
