// Notes, tasks and coverage, fitted to a budget.
export { DEFAULT_BRIEF_TOKENS, makeBrief } from "./brief.ts";
export { describeLedger, isShared, ownersOf, type ReadingReport, readingReport } from "./owners.ts";
