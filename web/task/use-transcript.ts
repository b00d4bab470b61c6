import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { call } from "../api/client.ts";
import { queries } from "../api/queries.ts";
import { EMPTY_LOG, extend, type Log } from "./entries.ts";

export interface Transcript extends Log {
  offset: number;
  /** How much of its start was too much to load. */
  omittedBytes: number;
  path: string;
}

const PAGE_BYTES = 2_000_000;
const MAX_BYTES = 32_000_000;
/** Reading from past the end gives only the size. */
const PAST_THE_END = Number.MAX_SAFE_INTEGER;

/** Each refresh reads on from where the last one ended. */
export function useTranscript(input: { workspace: string; id: string; attempt: number }): UseQueryResult<Transcript> {
  const queryKey = ["task.logs", input];
  const begin = async (): Promise<Transcript> => {
    const { offset: size, path } = await call("task.logs", { ...input, after: PAST_THE_END });
    const offset = Math.max(0, size - MAX_BYTES);
    return { ...EMPTY_LOG, offset, omittedBytes: offset, path };
  };
  return useQuery({
    queryKey,
    structuralSharing: false,
    async queryFn() {
      const known = queries.getQueryData<Transcript>(queryKey);
      let transcript = known && known.offset - known.omittedBytes < 2 * MAX_BYTES ? known : await begin();
      // An agent may print faster than this reads, so a refresh takes only so much.
      for (const limit = transcript.offset + MAX_BYTES; transcript.offset <= limit; ) {
        const { events, offset } = await call("task.logs", {
          ...input,
          after: transcript.offset,
          maxBytes: PAGE_BYTES,
        });
        if (offset === transcript.offset) break;
        transcript = { ...transcript, ...extend(transcript, events), offset };
      }
      return transcript;
    },
  });
}
