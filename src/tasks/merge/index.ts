// Getting work onto the base branches, and off them again.
export { type MovedBase, type Plan, settleIntent, type Verify } from "./base-moves.ts";
export { type Collision, predictCollisions } from "./conflicts.ts";
export {
  type DueHooks,
  type DueInWorktree,
  describeHooks,
  hooksDueOnMove,
  hooksDueOnWork,
  recordHooks,
} from "./hook-runs.ts";
export { type MergeOutcome, mergeTask } from "./merge.ts";
export { type Revert, revertTask } from "./reverting.ts";
export { unreviewedCommitsIn } from "./unreviewed-commits.ts";
