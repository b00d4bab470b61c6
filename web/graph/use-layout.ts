import { useEffect, useMemo, useState } from "react";
import type { Task } from "../api/types.ts";
import type { Layout, Link, Shape } from "./geometry.ts";

function shapeOf(tasks: readonly Task[]): Shape {
  const links = tasks.flatMap(({ id, dependsOn, children }): Link[] => [
    ...dependsOn.map((from) => ({ from, to: id, kind: "dependency" as const })),
    ...children.map((from) => ({ from, to: id, kind: "subtask" as const })),
  ]);
  return { ids: tasks.map(({ id }) => id), links };
}

/** Laid out off the main thread, and again only when tasks or links come or go. Until then the last layout stands. */
export function useLayout(tasks: readonly Task[]): Layout | undefined {
  const shape = useMemo(() => JSON.stringify(shapeOf(tasks)), [tasks]);
  const [result, setResult] = useState<Layout | Error>();
  useEffect(() => {
    const worker = new Worker(LAYOUT_WORKER_URL, { type: "module" });
    worker.onmessage = ({ data }) => setResult(data);
    worker.onerror = ({ message }) =>
      setResult((last) => last ?? new Error(`The graph cannot be laid out: ${message}`));
    worker.postMessage(JSON.parse(shape));
    return () => worker.terminate();
  }, [shape]);
  if (result instanceof Error) throw result;
  return result;
}
