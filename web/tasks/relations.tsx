import type { ReactElement } from "react";
import { Link } from "wouter";
import type { Task } from "../api/types.ts";
import { taskUrl } from "../shell/addresses.ts";
import { StatusIcon } from "./status.tsx";

/** The tasks around one, as lists of links. */
export function Relations({ task, tasks }: { task: Task; tasks: readonly Task[] }): ReactElement {
  const groups: Record<string, (other: Task) => boolean> = {
    "Part of": ({ id }) => id === task.parent,
    "Depends on": ({ id }) => task.dependsOn.includes(id),
    "Also waits for": ({ id }) => task.blockedBy.includes(id) && !task.dependsOn.includes(id),
    Subtasks: ({ parent }) => parent === task.id,
    "Needed by": ({ dependsOn }) => dependsOn.includes(task.id),
  };
  return (
    <>
      {Object.entries(groups).map(([heading, belongs]) => {
        const members = tasks.filter(belongs);
        return (
          members.length > 0 && (
            <section key={heading} className="relations">
              <h3 className="label">{heading}</h3>
              {members.map((other) => (
                <Link key={other.id} className="row" href={taskUrl(other)} title={other.title}>
                  <StatusIcon task={other} />
                  <span className="grow clip">{other.title}</span>
                  <span className="figure">{other.id}</span>
                </Link>
              ))}
            </section>
          )
        );
      })}
    </>
  );
}
