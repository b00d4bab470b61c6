import { tail } from "../../agents/runtimes/index.ts";
import { indent, shorten } from "../../base/index.ts";
import { readTranscript } from "./transcript.ts";

const READ_BYTES = 200_000;
const ENTRY_LENGTH = 1500;
const RECAP_LENGTH = 8000;

/** The end of a session's transcript, for an agent that cannot bring its own history back. */
export async function recapOf(folder: string): Promise<string> {
  return `You have worked on this before, and your files are as you left them. That conversation ended like this:\n${await quoteEndOf(folder)}`;
}

export async function quoteEndOf(folder: string): Promise<string> {
  const entries = (await readTranscript(folder, { maxBytes: READ_BYTES })).events.flatMap((event) => {
    if (event.type === "start") return `You were told: ${event.prompt}`;
    if (event.type === "prompt") return `You were told: ${event.text}`;
    if (event.type === "message") return `You said: ${event.text.trim()}`;
    return event.type === "tool" && event.status !== "started" ? `Your tool call ${event.status}: ${event.title}` : [];
  });
  return indent(tail(entries.map((entry) => shorten(entry, ENTRY_LENGTH)).join("\n"), RECAP_LENGTH), "> ");
}
