// A task as every front shows it, with what is derived from the graph and its sessions.
import { groupBy } from "../base/collections.ts";
import { liveSessions, type Session, sessionsOf } from "../sessions/store.ts";
import { blockersOf, isReady } from "../tasks/graph.ts";
import type { Task } from "../tasks/model.ts";
import { type Feedback, readFeedback, readWorktrees, TaskGraph } from "../tasks/store.ts";
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface TaskView extends Omit<Task, "number" | "parent" | "dependsOn" | "stem"> {
  workspace: string;
  parent: string | null;
  children: string[];
  dependsOn: string[];
  /** Its own and its ancestors' dependencies that are not complete. */
  blockedBy: string[];
  ready: boolean;
  worktrees: Array<{ repo: string; path: string }>;
  /** Only while it is working. */
  session?: Pick<Session, "id" | "supervisorPid">;
}

export interface TaskDetail extends TaskView {
  notes: Feedback[];
  lastAttempt: Pick<
    Session,
    "id" | "attempt" | "persona" | "env" | "startedAt" | "endedAt" | "outcome" | "summary"
  > | null;
}

export function viewTasks(graph: TaskGraph, tasks: readonly Task[]): TaskView[] {
  const { workspace } = graph;
  const worktrees = groupBy(
    readWorktrees(stateOf(workspace), tasks.length === 1 ? tasks[0]?.number : undefined),
    ({ task }) => task,
  );
  const sessions = new Map(liveSessions(workspace).map(({ task, id, supervisorPid }) => [task, { id, supervisorPid }]));
  return tasks.map((task) => {
    const { number, stem: _stem, ...fields } = task;
    const session = task.status === "working" && sessions.get(number);
    return {
      ...fields,
      workspace: workspace.manifest.slug,
      parent: task.parent === null ? null : graph.idOf(task.parent),
      children: graph.children(task).map(({ id }) => id),
      dependsOn: task.dependsOn.map((dependency) => graph.idOf(dependency)),
      blockedBy: blockersOf(graph, task).map(({ id }) => id),
      ready: isReady(graph, task),
      worktrees: (worktrees.get(number) ?? []).map(({ repo, path }) => ({ repo, path })),
      ...(session && { session }),
    };
  });
}

/** As it stands now, from one snapshot: its supervisor may be ending it at this moment. */
export function detailTask(workspace: Workspace, { number }: Task): TaskDetail {
  return stateOf(workspace).snapshot(() => {
    const graph = new TaskGraph(workspace);
    const task = graph.get(number);
    const last = sessionsOf(workspace, task).at(-1);
    const attemptOf = ({
      id,
      attempt,
      persona,
      env,
      startedAt,
      endedAt,
      outcome,
      summary,
    }: Session): TaskDetail["lastAttempt"] => ({ id, attempt, persona, env, startedAt, endedAt, outcome, summary });
    return {
      ...(viewTasks(graph, [task])[0] as TaskView),
      notes: readFeedback(stateOf(workspace), number),
      lastAttempt: last ? attemptOf(last) : null,
    };
  });
}
