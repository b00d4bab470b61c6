// Appends to a transcript. Writes are synchronous, so an agent that prints faster than the disk takes it is held
// back rather than buffered.

import { appendFileSync, closeSync, fstatSync, openSync } from "node:fs";
import { mapTexts } from "../base/collections.ts";
import type { Conceal } from "../environments/concealment.ts";
import { channelOf, type SessionEvent, type TextEvent, TRANSCRIPT_VERSION, transcriptPath } from "./transcript.ts";

const FLUSH_MS = 100;
const FLUSH_LENGTH = 16_384;
/** How many flushes an unfinished word waits for its end. */
const PATIENCE = 3;

export class TranscriptWriter {
  readonly #file: number;
  readonly #conceal: Conceal;
  readonly #timer = setInterval(() => this.#flush(++this.#age > PATIENCE), FLUSH_MS).unref();
  /** Text is gathered and written in whole words, so that someone who follows it never gets half of a secret. */
  #pending: TextEvent | undefined;
  #age = 0;

  constructor(folder: string, conceal: Conceal) {
    this.#conceal = conceal;
    this.#file = openSync(transcriptPath(folder), "a");
    // An earlier supervisor may have been killed in the middle of a line.
    if (fstatSync(this.#file).size > 0) appendFileSync(this.#file, "\n");
  }

  append(event: SessionEvent): void {
    const channel = channelOf(event);
    if (this.#pending && channelOf(this.#pending) !== channel) this.#flush(true);
    if (channel === undefined || !("text" in event) || event.type === "prompt") {
      this.#write(event);
      return;
    }
    this.#pending = { ...event, text: (this.#pending?.text ?? "") + event.text };
    this.#age = 0;
    if (this.#pending.text.length >= FLUSH_LENGTH) this.#flush(false);
  }

  close(): void {
    clearInterval(this.#timer);
    this.#flush(true);
    closeSync(this.#file);
  }

  #flush(all: boolean): void {
    const pending = this.#pending;
    if (!pending) return;
    const text = this.#conceal(pending.text);
    const wordsEnd = Math.max(text.lastIndexOf(" "), text.lastIndexOf("\n")) + 1;
    const length = all || text.length - wordsEnd >= FLUSH_LENGTH ? text.length : wordsEnd;
    if (length > 0) this.#write({ ...pending, text: text.slice(0, length) });
    this.#pending = length < text.length ? { ...pending, text: text.slice(length) } : undefined;
  }

  #write(event: SessionEvent): void {
    const stamp = { ...(event.type === "start" && { version: TRANSCRIPT_VERSION }), time: new Date().toISOString() };
    appendFileSync(this.#file, `${JSON.stringify({ ...stamp, ...mapTexts(event, this.#conceal) })}\n`);
  }
}
