// The actions on a task that first ask something.
import { type ReactElement, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { act } from "../api/queries.ts";
import type { Task } from "../api/types.ts";
import { EnvironmentField, PersonaField } from "../settings/choices.tsx";
import { taskUrl, workspaceUrl } from "../shell/addresses.ts";
import { Button } from "../ui/button.tsx";
import { closeDialog } from "../ui/dialog.tsx";
import { useDraft } from "../ui/draft.ts";
import { Checkbox, TextArea } from "../ui/fields.tsx";
import { useForce } from "../ui/force.tsx";
import { FormDialog } from "../ui/form.tsx";
import { listOf } from "../ui/format.ts";
import { Notice, Problem } from "../ui/notices.tsx";
import { toast, toastFailure } from "../ui/toasts.tsx";
import { isConflict, resolutionOf } from "./conflicts.ts";

type Props = { task: Task };

const target = ({ id, workspace }: Task): { id: string; workspace: string } => ({ id, workspace });

export function StartDialog({ task }: Props): ReactElement {
  const draft = useDraft(`start.${task.id}`, { persona: "", env: "", notes: "", resolve: false });
  return (
    <FormDialog
      title={`Start ${task.id}`}
      action="Start"
      draft={draft}
      send={() => act("task.start", { ...target(task), ...draft.changes })}
    >
      <TextArea label="Notes" help="Advice for this attempt and later ones." {...draft.text("notes")} />
      <div className="fields">
        <PersonaField fallback="The task's" {...draft.text("persona")} />
        <EnvironmentField fallback="The task's" {...draft.text("env")} />
      </div>
      <Checkbox
        label="Resolve conflicts"
        help="Its inputs and the base are merged in even if they conflict, for the agent to resolve."
        {...draft.flag("resolve")}
      />
    </FormDialog>
  );
}

export function RejectDialog({ task }: Props): ReactElement {
  const draft = useDraft(`reject.${task.id}`, { notes: "" });
  return (
    <FormDialog
      title={`Reject ${task.id}`}
      action="Reject"
      isDangerous
      draft={draft}
      send={() => act("task.reject", { ...target(task), ...draft.values })}
    >
      <p className="muted">{task.title}</p>
      <TextArea
        label="What is wrong?"
        help="Every later attempt gets these notes, and your comments on lines."
        rows={5}
        {...draft.text("notes")}
      />
    </FormDialog>
  );
}

export function ForceDialog({ task, problem }: Props & { problem: string }): ReactElement {
  return (
    <FormDialog
      title={`Approve ${task.id} anyway?`}
      action="Approve anyway"
      isDangerous
      send={() => act("task.complete", { ...target(task), force: true })}
    >
      <Notice tone="warning">
        <Problem message={problem} />
      </Notice>
      <p>Tasks that depend on it will start from its work as it is.</p>
    </FormDialog>
  );
}

export function MergeDialog({ task }: Props): ReactElement {
  const [squash, setSquash] = useState(false);
  const [conflicts, setConflicts] = useState(false);
  const resolution = resolutionOf(task);
  const resolve = (): void => {
    closeDialog();
    resolution.run().catch(toastFailure);
  };
  const forcing = useForce("Merge anyway", "Commits that no review covers will land too.");
  const send = async (): Promise<void> => {
    const { repos } = await forcing
      .send((force) => act("task.merge", { ...target(task), squash, force }))
      .catch((error) => {
        setConflicts(isConflict(task, error));
        throw error;
      });
    const places = repos.filter(({ from, to }) => from !== to).map(({ repo, branch }) => `${branch} in ${repo}`);
    const message =
      places.length > 0 ? `Merged ${task.id} into ${listOf(places)}.` : "The base branches already hold this work.";
    toast({ tone: "success", message });
  };
  return (
    <FormDialog title={`Merge ${task.id}`} action="Merge" send={send}>
      <p>
        <strong>{task.title}</strong> and the work that it builds on land on the base branch of every repository, or of
        none. Nothing is pushed.
      </p>
      <Checkbox
        label="Squash"
        help="One commit in each repository."
        checked={squash}
        onChange={() => setSquash(!squash)}
      />
      {forcing.box}
      {conflicts && (
        <div>
          <Button onClick={resolve}>{resolution.label}</Button>
        </div>
      )}
    </FormDialog>
  );
}

export function DeleteDialog({ task }: Props): ReactElement {
  const forcing = useForce("Delete anyway", "A rescue copy of its work is saved first.");
  const send = async (): Promise<void> => {
    const { rescued, notes } = await forcing.send((force) => act("task.delete", { ...target(task), force }));
    if (`${location.pathname}/`.startsWith(`${taskUrl(task)}/`))
      navigate(workspaceUrl(task.workspace, "tasks"), { replace: true });
    const copies = rescued
      .flatMap(({ repo, path, branches }) => [...branches.map((branch) => `${branch} in ${repo}`), path ?? []].flat())
      .join(", ");
    const discarded = notes.discarded.length > 0 ? " Its findings and decisions are closed as discarded." : "";
    toast(
      copies
        ? { tone: "warning", message: `Deleted ${task.id}. Its work is kept at ${copies}.${discarded}` }
        : { tone: "success", message: `Deleted ${task.id}.${discarded}` },
    );
  };
  return (
    <FormDialog title={`Delete ${task.id}?`} action="Delete" isDangerous send={send}>
      <p>
        <strong>{task.title}</strong> goes, with its attempts and their transcripts. This cannot be undone.
      </p>
      {forcing.box}
    </FormDialog>
  );
}
