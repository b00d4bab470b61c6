// Talking to a task's agent: a message, or the answer to its request.
import { CheckIcon, PaperAirplaneIcon, ShieldLockIcon, XIcon } from "@primer/octicons-react";
import type { ReactElement } from "react";
import { act } from "../api/queries.ts";
import type { TaskDetail } from "../api/types.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { Button } from "../ui/button.tsx";
import { useDraft } from "../ui/draft.ts";
import { useSubmission } from "../ui/form.tsx";
import { FailureNotice, Notice } from "../ui/notices.tsx";
import { toast } from "../ui/toasts.tsx";
import { ToolInput } from "./tool-call.tsx";

export function ReplyBox({ task: { id, workspace, status } }: { task: TaskDetail }): ReactElement {
  const draft = useDraft(`reply.${id}`, { text: "" });
  const { busy, error, props } = useSubmission(async () => {
    await act("task.send", { id, workspace, text: draft.values.text });
    draft.discard();
    if (status === "working") toast({ tone: "success", message: "The agent gets your message when its turn ends." });
  });
  return (
    <form className="stack tight" {...props}>
      {error !== undefined && <FailureNotice error={error} />}
      <div className="reply">
        <textarea
          id={`reply-${id}`}
          aria-label="Message to the agent"
          rows={2}
          required
          readOnly={busy}
          placeholder={
            status === "working"
              ? "Message the agent. It is read when this turn ends."
              : "Reply, and the agent goes on where it left off."
          }
          {...draft.text("text")}
        />
        <Button type="submit" icon={PaperAirplaneIcon} busy={busy} disabled={!draft.isDirty}>
          Send
        </Button>
      </div>
    </form>
  );
}

/** The answer names the request that was shown, so it can never allow a later one. */
export function PermissionPrompt({
  task: { id, workspace },
  request,
}: {
  task: TaskDetail;
  request: NonNullable<TaskDetail["permission"]>;
}): ReactElement {
  const draft = useDraft(`deny.${id}`, { notes: "" });
  const paths = request.paths.filter((path) => !request.input.includes(`@@ ${path}\n`));
  const target = { id, workspace, request: request.id };
  return (
    <section className="permission" aria-label="Permission request">
      <Notice tone="warning" icon={ShieldLockIcon}>
        <p role="alert">
          The agent asks permission: <strong>{request.title}</strong>
        </p>
        {(request.input || paths.length > 0) && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
          <div className="call" data-open tabIndex={0}>
            {paths.length > 0 && <pre className="call-input">{paths.join("\n")}</pre>}
            {request.input && <ToolInput {...request} />}
          </div>
        )}
        <div className="row wrap">
          <input
            className="input grow"
            aria-label="Reason for denying"
            placeholder="If you deny: why, or what to do instead"
            {...draft.text("notes")}
          />
          <ActionButton
            icon={XIcon}
            action={() => act("task.deny", { ...target, ...draft.changes }).then(draft.discard)}
          >
            Deny
          </ActionButton>
          <ActionButton variant="primary" icon={CheckIcon} action={() => act("task.allow", target)}>
            Allow once
          </ActionButton>
        </div>
      </Notice>
    </section>
  );
}
