// A reviewer's comments on the lines of a diff.
import { CommentIcon } from "@primer/octicons-react";
import type { ReactElement } from "react";
import { act } from "../api/queries.ts";
import type { TaskDetail } from "../api/types.ts";
import { Button } from "../ui/button.tsx";
import type { Draft } from "../ui/draft.ts";
import { useSubmission } from "../ui/form.tsx";
import { FailureNotice } from "../ui/notices.tsx";
import { Prose } from "../ui/prose.tsx";
import type { FileDiff } from "./patch.ts";

type Comment = TaskDetail["feedback"][number];

export function commentsOn({ feedback }: TaskDetail, { repo, path }: FileDiff): Array<Comment & { line: number }> {
  const prefix = `${repo}:${path}:`;
  return feedback.flatMap((note) =>
    note.place?.startsWith(prefix) ? { ...note, line: Number(note.place.slice(prefix.length)) } : [],
  );
}

export function CommentBox({
  comment,
  label,
  isQuoted,
}: {
  comment: Comment;
  label: string;
  isQuoted?: boolean;
}): ReactElement {
  return (
    <div className="code-aside">
      <div className="card stack tight diff-comment">
        <p className="row muted small">
          <CommentIcon size={14} />
          {label}
        </p>
        {isQuoted && comment.quote && <pre className="output">{comment.quote}</pre>}
        <Prose text={comment.text} />
      </div>
    </div>
  );
}

export function CommentForm({
  task,
  place,
  draft,
}: {
  task: TaskDetail;
  place: string;
  draft: Draft<{ line: number; text: string }>;
}): ReactElement {
  const { busy, error, props } = useSubmission(() =>
    act("task.comment", { id: task.id, workspace: task.workspace, place, text: draft.values.text }).then(draft.discard),
  );
  return (
    <div className="code-aside">
      <form className="stack tight" {...props}>
        <textarea
          className="input"
          rows={3}
          required
          // biome-ignore lint/a11y/noAutofocus: it opens because the user asked to write.
          autoFocus
          aria-label={`Your comment on line ${draft.values.line}`}
          placeholder="The next attempt is told, with this line."
          {...draft.text("text")}
        />
        {error !== undefined && <FailureNotice error={error} />}
        <div className="row">
          <Button type="submit" variant="primary" busy={busy}>
            Add comment
          </Button>
          <Button onClick={draft.discard}>Discard</Button>
        </div>
      </form>
    </div>
  );
}
