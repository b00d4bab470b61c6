// A transcript as it is shown: pieces of one text joined, and each tool call once, in its latest state.
import type { TranscriptEvent } from "../api/types.ts";

export interface Log {
  entries: readonly TranscriptEvent[];
  /** Where each tool call that has not ended stands among the entries. */
  openCalls: ReadonlyMap<string, number>;
}

export const EMPTY_LOG: Log = { entries: [], openCalls: new Map() };

/** A row much taller than the screen would defeat the virtual list. */
const MAX_TEXT_LENGTH = 8000;

export function extend(log: Log, events: readonly TranscriptEvent[]): Log {
  if (events.length === 0) return log;
  const [entries, openCalls] = [[...log.entries], new Map(log.openCalls)];
  for (const event of events) {
    if (event.type === "tool") {
      const at = openCalls.get(event.id) ?? entries.length;
      entries[at] = event;
      if (event.status === "started") openCalls.set(event.id, at);
      else openCalls.delete(event.id);
    } else if (event.type === "message" || event.type === "thought" || event.type === "output") {
      const last = entries.at(-1);
      const continues = last?.type === event.type && streamOf(last) === streamOf(event) && "text" in last;
      if (continues) entries.pop();
      for (const text of cut((continues ? last.text : "") + event.text)) entries.push({ ...event, text });
    } else if (event.type !== "agent_session") {
      if (event.type === "end") openCalls.clear();
      entries.push(event);
    }
  }
  return { entries, openCalls };
}

function streamOf(event: TranscriptEvent): string | undefined {
  return event.type === "output" ? event.stream : undefined;
}

/** At line ends, where there are any. */
function* cut(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const piece = text.slice(start, start + MAX_TEXT_LENGTH);
    const length = (start + piece.length < text.length && piece.lastIndexOf("\n") + 1) || piece.length;
    yield piece.slice(0, length);
    start += length;
  }
}
