import { FileDiffIcon } from "@primer/octicons-react";
import { type ReactElement, useMemo } from "react";
import { useOperation } from "../api/queries.ts";
import type { RepoDiff, TaskDetail } from "../api/types.ts";
import { listOf, plural } from "../ui/format.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { CheckResult } from "./check-result.tsx";
import { Counts, FileChanges } from "./file-changes.tsx";
import { LeftOutFiles } from "./left-out.tsx";
import { filesOf } from "./patch.ts";

/** Files past this many changed lines start folded, which keeps a huge change quick to open. */
const OPEN_LINES = 2000;
/** An agent's edits raise no event. */
const WHILE_WORKING_MS = 3000;

export function Changes({ task }: { task: TaskDetail }): ReactElement {
  const everyMs = task.status === "working" ? WHILE_WORKING_MS : 0;
  return (
    <Loaded query={useOperation("task.diff", { id: task.id, workspace: task.workspace }, { everyMs })}>
      {({ repos, leftOut }) => <Files task={task} repos={repos} leftOut={leftOut} />}
    </Loaded>
  );
}

function Files({
  task,
  repos,
  leftOut,
}: {
  task: TaskDetail;
  repos: readonly RepoDiff[];
  leftOut: TaskDetail["leftOut"];
}): ReactElement {
  const files = useMemo(() => repos.flatMap(filesOf), [repos]);
  const total = (field: "added" | "removed"): number => files.reduce((sum, file) => sum + (file[field] ?? 0), 0);
  let room = OPEN_LINES;
  const fits = (size: number): boolean => {
    if (size > room) return false;
    room -= size;
    return true;
  };
  return (
    <div className="scroller">
      <div className="changes stack">
        {task.lastCheck && (
          <div className="card rows">
            <CheckResult check={task.lastCheck} task={task} />
          </div>
        )}
        <LeftOutFiles task={task} files={leftOut} />
        {files.length === 0 ? (
          <Empty icon={FileDiffIcon} title="No changes of its own">
            The work of its dependencies and subtasks shows on their pages.
          </Empty>
        ) : (
          <p className="row">
            <span className="muted">
              {plural(files.length, "file")} changed in {listOf(new Set(files.map(({ repo }) => repo)))}
            </span>
            <Counts added={total("added")} removed={total("removed")} />
          </p>
        )}
        {files.map((file) => (
          <FileChanges
            key={`${file.repo}:${file.path}`}
            task={task}
            file={file}
            startsOpen={fits(10 + (file.added ?? 0) + (file.removed ?? 0))}
          />
        ))}
      </div>
    </div>
  );
}
