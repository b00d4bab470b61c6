// A read by agents, as text.
import { indent, plural } from "../../base/index.ts";
import type { ReadEvent } from "../../flows/scheduler/index.ts";
import type { ReadResult } from "../../ops/index.ts";
import { lines, paragraphs, printLargeShares, printUsage, printVerify, table } from "../text/index.ts";
import type { Update } from "./command.ts";
import { elapsed, logEntry } from "./run-text.ts";

export function showReadEvent(event: ReadEvent): Update {
  if (event.type === "forecast") {
    const { segments, tokens, persona, largeShares } = event;
    const plan = `To read: ${plural(tokens, "token")} in ${plural(segments, "segment")}, by the persona ${persona}.`;
    const caution =
      "An agent sends its conversation again with each page, so it will use several times that, mostly cached.";
    return { log: segments === 0 ? "Everything has been read." : lines(plan, caution, printLargeShares(largeShares)) };
  }
  if (event.type === "reading") {
    const heading = `── ${event.closed} of ${plural(event.total, "segment")} closed`;
    return { panel: () => lines(heading, table(event.active.map(({ id, since }) => [id, elapsed(since)]))) };
  }
  const { id, status, usage, worker, problem } = event;
  const used = usage && (usage.tokens ?? usage.cost) !== null ? ` (${printUsage(usage)})` : "";
  return logEntry(`${id}  ${status}${worker ? ` on ${worker}` : ""}${used}`, problem?.message);
}

export function printReadRun({ verify, brief, failures, interrupted }: ReadResult): string {
  if (!verify) return "Nothing was started.";
  if (interrupted)
    return "Interrupted. Readers finish the segments that they have. Run the same command again to continue.";
  return paragraphs(
    lines(
      failures.map(({ id, problem }) =>
        lines(`${id} was given up.`, problem && indent(`${problem.message}\n${problem.transcript}`)),
      ),
    ),
    printVerify(verify),
    brief,
  );
}
