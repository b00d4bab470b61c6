// The process that runs one session: its setup, its agent's turns and its check.
export { type CommitCheck, failureOn } from "./commit-checks.ts";
export { type TaskExecutionContext, withExecutionContext } from "./execution-context.ts";
export { scriptFor } from "./hooks.ts";
export { checkoutInPlace } from "./host-paths.ts";
export { launchSession } from "./launch.ts";
export { type LaunchSpec, SESSION_VARIABLE } from "./launch-spec.ts";
export { runCheck } from "./scripts.ts";
export { supervise } from "./supervise.ts";
export { Halt } from "./watch.ts";
