// Worktrees that were moved or copied.
export { detachedWorktrees, followMovedWorktrees, movedWorktrees, reattachWorktrees } from "./relocation.ts";
