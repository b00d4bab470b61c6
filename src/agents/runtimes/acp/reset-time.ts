// When a vendor's limit ends, from what an agent says of it. Times are ISO.
import * as z from "zod";

const MINUTE_MS = 60_000;
const UNIT_MS: Record<string, number> = { s: 1000, m: MINUTE_MS, h: 60 * MINUTE_MS, d: 24 * 60 * MINUTE_MS };

const AMOUNT = /(\d+(?:\.\d+)?) ?(?!ms)([smhd])[a-z]*/gi;
const DELAY = new RegExp(`(?:try again|retry|resets?) (?:in|after) ((?:${AMOUNT.source}[ ,]*)+)`, "i");
/** As Codex prints it, in its machine's time zone: "9:57 AM", or "Jan 2nd, 2027 9:57 AM". */
const CLOCK = /try again at (?:(\w{3} \d+)\w{2}(, \d{4}) )?(\d+:\d\d [AP]M)/i;

/** Seconds since 1970. */
const claudeLimit = z.object({
  "_claude/rateLimit": z.object({ status: z.string().default("rejected"), resetsAt: z.number().optional() }),
});

/** From the `_meta` of an update. Null when that says that there is no limit now. */
export function resetTimeOf(meta: unknown): string | null | undefined {
  const limit = claudeLimit.safeParse(meta).data?.["_claude/rateLimit"];
  if (!limit) return undefined;
  return (limit.status === "rejected" && limit.resetsAt !== undefined && timeAt(limit.resetsAt * 1000)) || null;
}

export function resetTimeIn(message: string, { sharesClock }: { sharesClock: boolean }): string | undefined {
  const [, delay] = DELAY.exec(message) ?? [];
  if (delay !== undefined) {
    const parts = [...delay.matchAll(AMOUNT)].map(
      ([, count, unit = ""]) => Number(count) * (UNIT_MS[unit.toLowerCase()] ?? 0),
    );
    return timeAt(parts.reduce((time, part) => time + part, Date.now()));
  }
  const [, day, year, clock] = (sharesClock && CLOCK.exec(message)) || [];
  if (clock === undefined) return undefined;
  // Its seconds are cut off.
  return timeAt(Date.parse(`${day ? day + year : new Date().toDateString()} ${clock}`) + MINUTE_MS);
}

/** Undefined unless it is a time that is still to come. */
function timeAt(ms: number): string | undefined {
  const time = new Date(ms);
  return time.getTime() > Date.now() && time.getUTCFullYear() <= 9999 ? time.toISOString() : undefined;
}
