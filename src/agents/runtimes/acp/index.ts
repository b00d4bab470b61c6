// The Agent Client Protocol.
export { acpRuntime } from "./runtime.ts";
