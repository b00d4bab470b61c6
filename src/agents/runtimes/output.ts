import { once } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { type AgentProcess, characterBoundary } from "../../base/index.ts";
import type { Turn } from "./runtime.ts";

const TAIL_LENGTH = 2000;
const DRAIN_MS = 1000;

/** The end of a text of any length, from the start of a line where there is one. */
export function tail(text: string, length = TAIL_LENGTH): string {
  if (text.length <= length) return text;
  const rest = text.slice(characterBoundary(text, text.length - length));
  return rest.slice(rest.trimEnd().indexOf("\n") + 1);
}

/** Records a stream as it comes. Call the result once the process has ended, for the stream's last words. */
export function recordStream(
  process: AgentProcess,
  stream: "stdout" | "stderr",
  turn: Pick<Turn, "record">,
  { length = TAIL_LENGTH, omit }: { length?: number; omit?: RegExp | undefined } = {},
): () => Promise<string> {
  let last = "";
  process[stream].setEncoding("utf8").on("data", (printed: string) => {
    const text = omit ? printed.replace(omit, "") : printed;
    if (text === "") return;
    turn.record({ type: "output", stream, text });
    last = tail(last + text, length);
  });
  return async () => {
    await drain(process[stream]);
    return last.trim();
  };
}

/** Lets the output of a process that has ended run out. A descendant that got away could hold it open for ever. */
export async function drain(stream: Readable): Promise<void> {
  if (stream.closed) return;
  await Promise.race([once(stream, "close").catch(() => {}), sleep(DRAIN_MS, undefined, { ref: false })]);
  stream.destroy();
}
