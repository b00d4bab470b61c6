// Everything that the command line writes goes through here, so no text can carry a control sequence out.
import type { AuwaiError } from "../base/errors.ts";
import type { Progress } from "../base/host.ts";
import { formatNumber, printable, shorten, toJsonLine } from "../base/text.ts";

const BAR_WIDTH = 24;
const REDRAW_MS = 80;
const CLEAR_LINE = "\r\x1b[K";

let drawnAt: number | undefined;

// Write errors reach the callback below; without a listener they would also crash the process.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

function clearProgress(): void {
  if (drawnAt !== undefined) process.stderr.write(CLEAR_LINE);
  drawnAt = undefined;
}

/** Resolves once the last byte has been handed to the system, and rejects if the reader went away first. */
function flush(output: string): Promise<void> {
  clearProgress();
  return new Promise((resolve, reject) => process.stdout.write(output, (error) => (error ? reject(error) : resolve())));
}

export function writeText(text: string): Promise<void> {
  return flush(printable(text.endsWith("\n") || text === "" ? text : `${text}\n`));
}

export function writeJson(value: unknown): Promise<void> {
  return flush(toJsonLine(value));
}

export function warn(message: string): void {
  clearProgress();
  process.stderr.write(printable(`warning: ${message}\n`));
}

export function writeError({ message, hint }: AuwaiError): void {
  clearProgress();
  process.stderr.write(printable(`error: ${message}\nhint:  ${hint}\n`));
}

/** Drawn only on a terminal. */
export function showProgress({ label, done, total }: Progress): void {
  if (!process.stderr.isTTY || Date.now() - (drawnAt ?? 0) < REDRAW_MS) return;
  drawnAt = Date.now();
  const bar = "█".repeat(Math.floor((done / total) * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
  const line = printable(`${bar} ${label}: ${formatNumber(done)} of ${formatNumber(total)} files`);
  process.stderr.write(CLEAR_LINE + shorten(line, (process.stderr.columns || 80) - 1));
}
