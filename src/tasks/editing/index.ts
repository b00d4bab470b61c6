// Making and changing tasks.
export { baseForNewTask } from "./base-choice.ts";
export { createTask, DEFAULTS, type NewTask, updateTask } from "./editing.ts";
