import { useDraggable } from "@dnd-kit/core";
import { GrabberIcon, HubotIcon, IssueTracksIcon, RepoIcon } from "@primer/octicons-react";
import { memo, type ReactElement, type ReactNode, useEffect } from "react";
import { Link } from "wouter";
import type { Task } from "../api/types.ts";
import { taskUrl } from "../shell/addresses.ts";
import { useIsBusy } from "../tasks/actions.tsx";
import { TaskMenu } from "../tasks/controls.tsx";
import { StatusIcon, TaskBadges } from "../tasks/status.tsx";
import { Button, Spinner } from "../ui/button.tsx";
import { plural } from "../ui/format.ts";
import { Badge } from "../ui/marks.tsx";
import { createStore } from "../ui/store.ts";

/** The card that the keyboard last moved. It is drawn anew in each column, and takes the focus along. */
export const carried = createStore<string | null>(null);

export const Card = memo(function Card({ task }: { task: Task }): ReactElement {
  const { attributes, listeners, setNodeRef, setActivatorNodeRef, isDragging } = useDraggable({
    id: task.id,
    data: task,
  });
  const handleId = `move-${task.id}`;
  useEffect(() => {
    if (carried.get() === task.id && document.activeElement === document.body)
      document.getElementById(handleId)?.focus();
  }, [task.id, handleId]);
  return (
    <div className="board-slot">
      <article
        ref={setNodeRef}
        className="card board-card"
        data-lifted={isDragging}
        aria-label={task.id}
        {...listeners}
      >
        <CardFace task={task}>
          <Button
            ref={setActivatorNodeRef}
            id={handleId}
            variant="quiet"
            icon={GrabberIcon}
            label={`Move ${task.id}`}
            {...attributes}
          />
          <TaskMenu task={task} />
        </CardFace>
      </article>
    </div>
  );
});

export function CardFace({ task, children }: { task: Task; children?: ReactNode }): ReactElement {
  const isBusy = useIsBusy(task.id);
  return (
    <>
      <header className="row">
        {isBusy ? <Spinner /> : <StatusIcon task={task} />}
        <span className="grow clip muted small">
          {task.id}
          {task.parent && ` · in ${task.parent}`}
        </span>
        <span className="board-tools">{children}</span>
      </header>
      <Link className="covers" href={taskUrl(task)} draggable={false}>
        {task.title}
      </Link>
      <footer className="row wrap">
        <TaskBadges task={task} />
        {task.children.length > 0 && <Badge icon={IssueTracksIcon}>{plural(task.children.length, "subtask")}</Badge>}
        {task.repos.length > 0 && <Badge icon={RepoIcon}>{task.repos.join(", ")}</Badge>}
        {task.persona && <Badge icon={HubotIcon}>{task.persona}</Badge>}
      </footer>
    </>
  );
}
