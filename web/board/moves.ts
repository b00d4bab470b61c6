// What dropping a card in a column means, and how the keyboard carries it there.
import type { Announcements, KeyboardCoordinateGetter } from "@dnd-kit/core";
import type { Status, Task } from "../api/types.ts";
import { actions } from "../tasks/actions.tsx";
import { STATUS_ORDER, STATUSES } from "../tasks/status.tsx";
import { toast } from "../ui/toasts.tsx";

interface Move {
  label: string;
  run(task: Task): unknown;
}

const NO_WAY_BACK: Move = {
  label: "Cannot go back",
  run: ({ id }) =>
    toast({
      tone: "danger",
      message: `${id} cannot go back to not started`,
      hint: "To have it done again, reject it and start it anew",
    }),
};

export function moveTo(column: Status, { status, reason }: Task): Move {
  const isCutShort = status === "paused" && reason !== "review";
  const moves: Record<Status, Move> = {
    not_started: NO_WAY_BACK,
    working: isCutShort
      ? { label: "Resume", run: actions.resume }
      : { label: status === "not_started" ? "Start" : "Start again", run: actions.start },
    paused: { label: "Stop", run: actions.stop },
    complete: { label: "Approve", run: actions.approve },
    failed: { label: "Reject with notes", run: actions.reject },
  };
  return moves[column];
}

/** The left and right arrows go from column to column. */
export const columnByColumn: KeyboardCoordinateGetter = (
  event,
  { context: { over, active, droppableRects }, currentCoordinates },
) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.code];
  if (!step) return undefined;
  const from = (over?.id ?? active?.data.current?.status) as Status;
  const next = droppableRects.get(STATUS_ORDER[STATUS_ORDER.indexOf(from) + step] ?? from);
  return next && { x: next.left + 8, y: currentCoordinates.y };
};

export const INSTRUCTIONS = {
  draggable:
    "Press Space to pick the task up, the left and right arrows to choose a column, and Space again to drop it. Escape cancels.",
};

export const ANNOUNCEMENTS: Announcements = {
  onDragStart: ({ active }) => `Picked up ${active.id}.`,
  onDragOver({ active, over }) {
    const [task, column] = [active.data.current as Task, over?.id as Status | undefined];
    if (!column) return undefined;
    return `${STATUSES[column].label}${column === task.status ? "" : `: ${moveTo(column, task).label}`}.`;
  },
  onDragEnd: ({ active }) => `Dropped ${active.id}.`,
  onDragCancel: ({ active }) => `${active.id} stays where it was.`,
};
