import { consumersIn, prerequisitesOf, type Task, type TaskGraph } from "../../tasks/graph/index.ts";

/** `tasks`, with those first that have the longest chain of unfinished tasks waiting behind them; then the oldest. */
export function byLongestChain(graph: TaskGraph, tasks: readonly Task[]): Task[] {
  return tasks.length < 2 ? [...tasks] : tasks.toSorted(longestChainFirst(graph));
}

/** The longest chain of unfinished tasks, each waiting for the one before. No number of agents makes it shorter. */
export function criticalPath(graph: TaskGraph): Task[] {
  const [order, consumersOf] = [longestChainFirst(graph), consumersIn(graph)];
  const first = (tasks: readonly Task[]): Task | undefined =>
    tasks.filter(({ status }) => status !== "complete").sort(order)[0];
  const path: Task[] = [];
  for (let task = first(graph.all()); task; task = first(consumersOf(task))) path.push(task);
  return path;
}

function longestChainFirst(graph: TaskGraph): (one: Task, other: Task) => number {
  const consumersOf = consumersIn(graph);
  const unmeasured = new Map(graph.all().map((task) => [task.number, consumersOf(task).length]));
  const behind = new Map<number, number>();
  // From the far end of the graph backwards, with a queue, since a chain may be longer than the call stack.
  const queue = graph.all().filter(({ number }) => unmeasured.get(number) === 0);
  for (const task of queue) {
    const length = task.status === "complete" ? 0 : (behind.get(task.number) ?? 0) + 1;
    for (const earlier of prerequisitesOf(graph, task)) {
      behind.set(earlier.number, Math.max(behind.get(earlier.number) ?? 0, length));
      const left = (unmeasured.get(earlier.number) ?? 0) - 1;
      unmeasured.set(earlier.number, left);
      if (left === 0) queue.push(earlier);
    }
  }
  const chain = ({ number }: Task): number => behind.get(number) ?? 0;
  return (one, other) => chain(other) - chain(one) || one.number - other.number;
}
