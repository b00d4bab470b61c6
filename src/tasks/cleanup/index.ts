// Removing worktrees and branches without losing work.
export { type Cleaning, cleanTasks } from "./cleaning.ts";
export {
  describeHoldings,
  describeStrays,
  type Gather,
  type Holding,
  holdingsOf,
  type Rescue,
  removeWorktrees,
  rescueCommit,
} from "./removal.ts";
