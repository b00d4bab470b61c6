import type { Attempt } from "../api/types.ts";
import { compact, dollars } from "../ui/format.ts";

/** What an agent did not report is unknown, never zero. */
export function describeUsage({ tokens, cost, partial }: Attempt["usage"] & { partial?: boolean }): {
  tokens: string;
  cost: string;
} {
  const floor = partial ? "at least " : "";
  return {
    tokens: tokens === null ? "Unknown" : floor + compact(tokens),
    cost: cost === null ? "Unknown" : floor + dollars(cost),
  };
}
