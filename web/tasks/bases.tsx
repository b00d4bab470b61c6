import { Fragment, type ReactElement } from "react";
import { useOperation } from "../api/queries.ts";
import type { Task } from "../api/types.ts";

/** The branch that a task starts from and lands on, in each of its repositories. */
export function Bases({ task: { id, workspace } }: { task: Pick<Task, "id" | "workspace"> }): ReactElement | null {
  const bases = useOperation("task.show", { id, workspace }).data?.baseBranches ?? [];
  if (bases.length === 0) return null;
  return (
    <section>
      <h3 className="label">Base</h3>
      {bases.map(({ repo, branch, checkedOut }) => (
        <Fragment key={repo}>
          <p className="row">
            <span className="grow clip">{repo}</span>
            <code className="clip">{branch ?? "HEAD"}</code>
          </p>
          {branch !== null && checkedOut !== null && checkedOut !== branch && (
            <p className="muted">Your checkout is on {checkedOut === "HEAD" ? "a detached HEAD" : checkedOut}.</p>
          )}
        </Fragment>
      ))}
    </section>
  );
}
