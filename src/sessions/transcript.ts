// A session's transcript: JSON Lines, only ever appended to. The first event carries the format's version.
import { appendFileSync, closeSync, createReadStream, existsSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { newerFormat } from "../base/errors.ts";
import { maskSecrets } from "../base/secrets.ts";
import type { AgentEvent } from "../runtimes/runtime.ts";
import type { Outcome } from "../tasks/lifecycle.ts";

const VERSION = 1;
const MAX_FIRST_EVENT_BYTES = 16_384;

export type SessionEvent =
  | AgentEvent
  | { type: "start"; prompt: string; persona: string; env: string; cwd: string }
  | { type: "permission"; title: string; allowed: boolean }
  | { type: "step"; step: "setup" | "check"; command: string; cwd: string }
  | { type: "check"; passed: boolean }
  | { type: "end"; outcome: Outcome; summary: string };

export type TranscriptEvent = SessionEvent & { time: string };

export interface TranscriptWriter {
  /** Synchronous, so an agent that prints faster than the disk takes it is held back rather than buffered. */
  append(event: SessionEvent): void;
  close(): void;
}

export function transcriptPath(folder: string): string {
  return join(folder, "transcript.jsonl");
}

export function openTranscript(folder: string): TranscriptWriter {
  const file = openSync(transcriptPath(folder), "a");
  return {
    append(event) {
      const stamped = { ...(event.type === "start" && { version: VERSION }), time: new Date().toISOString(), ...event };
      appendFileSync(file, `${JSON.stringify(stamped)}\n`);
    },
    close: () => closeSync(file),
  };
}

/** The events in the last `maxBytes`, with secrets masked. */
export async function readTranscript(
  folder: string,
  maxBytes: number,
): Promise<{ events: TranscriptEvent[]; omittedBytes: number }> {
  const path = transcriptPath(folder);
  if (!existsSync(path)) return { events: [], omittedBytes: 0 };
  const version = Number(
    /^\{"version":(\d+)/.exec(await readAll(createReadStream(path, { end: MAX_FIRST_EVENT_BYTES })))?.[1],
  );
  if (version > VERSION) throw newerFormat(path, version, VERSION);

  const start = Math.max(0, statSync(path).size - maxBytes);
  // The last line is empty or still being written, and the first is cut unless the file's start is included.
  const lines = (await readAll(createReadStream(path, { start, end: start + maxBytes })))
    .split("\n")
    .slice(start > 0 ? 1 : 0, -1);
  return { events: joinRuns(lines.map((line) => JSON.parse(line))).map(maskEvent), omittedBytes: start };
}

/** Text arrives in arbitrary pieces, and a secret may lie across two of them. */
function joinRuns(events: readonly TranscriptEvent[]): TranscriptEvent[] {
  const channel = (event: TranscriptEvent): string => (event.type === "output" ? event.stream : event.type);
  const joined: TranscriptEvent[] = [];
  for (const event of events) {
    const last = joined.at(-1);
    if (last && "text" in last && "text" in event && channel(last) === channel(event)) last.text += event.text;
    else joined.push(event);
  }
  return joined;
}

function maskEvent(event: TranscriptEvent): TranscriptEvent {
  const fields = Object.entries(event).map(([key, value]) => [
    key,
    typeof value === "string" ? maskSecrets(value) : value,
  ]);
  return Object.fromEntries(fields);
}
