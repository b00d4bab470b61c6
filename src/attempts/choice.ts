// Who runs a task, and where. The request wins, then the task, then the workspace, then the default.
import { DEFAULT_ENVIRONMENT, type EnvironmentDefinition, environmentsOf } from "../environments/catalog.ts";
import { DEFAULT_PERSONA, type Persona, personasOf } from "../personas/catalog.ts";
import type { Task } from "../tasks/model.ts";
import type { Workspace } from "../workspace/workspace.ts";

export function choosePersona({ host, manifest }: Workspace, task: Task, requested?: string): Persona {
  return personasOf(host).get(requested ?? task.persona ?? manifest.defaults.persona ?? DEFAULT_PERSONA);
}

export function chooseEnvironment(
  { host, manifest }: Workspace,
  task: Pick<Task, "env">,
  requested?: string,
): EnvironmentDefinition {
  return environmentsOf(host).get(requested ?? task.env ?? manifest.defaults.env ?? DEFAULT_ENVIRONMENT);
}
