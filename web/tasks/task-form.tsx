import type { ReactElement } from "react";
import { navigate } from "wouter/use-browser-location";
import { act, useOperation } from "../api/queries.ts";
import type { Task } from "../api/types.ts";
import { EnvironmentField, PersonaField } from "../settings/choices.tsx";
import { taskUrl } from "../shell/addresses.ts";
import { useWorkspaces } from "../shell/workspace.ts";
import { useDraft } from "../ui/draft.ts";
import { Checkbox, TextArea, TextField } from "../ui/fields.tsx";
import { FormDialog } from "../ui/form.tsx";
import { toast } from "../ui/toasts.tsx";
import { TaskPicker } from "./task-picker.tsx";

export interface TaskFormProps {
  workspace: string;
  /** The task to edit. Without it, the form makes one. */
  task?: Task;
  parent?: string;
}

export default function TaskForm({ workspace, task, parent }: TaskFormProps): ReactElement {
  const { repos = [], defaults } = useWorkspaces().data?.workspaces.find(({ slug }) => slug === workspace) ?? {};
  const others = useOperation("task.list", { workspace }).data?.tasks.filter(({ id }) => id !== task?.id) ?? [];
  const draft = useDraft(`task.${task?.id ?? `${workspace}.new.${parent ?? ""}`}`, {
    title: task?.title ?? "",
    desc: task?.description ?? "",
    parent: task?.parent ?? parent ?? "",
    dependsOn: task?.dependsOn ?? [],
    repo: task?.repos ?? [],
    persona: task?.persona ?? "",
    env: task?.env ?? "",
    base: task?.base ?? "",
    check: task?.check ?? "",
    canDecompose: task?.canDecompose ?? false,
  });
  const { values } = draft;
  const names = repos.map(({ name }) => name);
  const spanned = values.repo.length > 0 ? values.repo : names;
  const usualBases = [...new Set(repos.flatMap(({ name, base }) => (base && spanned.includes(name) ? base : [])))];
  // A subtask has its parent's base, and the field is hidden.
  const changed = { ...draft.changes, ...(values.parent && { base: undefined }) };

  const create = async (): Promise<void> => {
    const made = await act("task.create", {
      ...changed,
      title: values.title,
      parent: values.parent || undefined,
      workspace,
    });
    toast({
      tone: "success",
      message: `Created ${made.id}.`,
      action: { label: "Open it", run: () => navigate(taskUrl(made)) },
    });
  };
  const update = ({ id, dependsOn: before }: Task): Promise<unknown> => {
    const { dependsOn = before, ...changes } = changed;
    const removeDependency = before.filter((each) => !dependsOn.includes(each));
    return act("task.update", {
      ...changes,
      dependsOn: dependsOn.filter((each) => !before.includes(each)),
      removeDependency,
      id,
      workspace,
    });
  };
  const toggleRepo = (name: string): void => {
    const next = names.filter((each) => spanned.includes(each) !== (each === name));
    // No list means all of them, those added later too.
    if (next.length > 0) draft.set({ repo: next.length === names.length ? [] : next });
  };

  return (
    <FormDialog
      title={task ? `Edit ${task.id}` : "New task"}
      action={task ? "Save" : "Create task"}
      draft={draft}
      send={() => (task ? update(task) : create())}
    >
      <TextField label="Title" placeholder="What to do. It is the agent's prompt." required {...draft.text("title")} />
      <TextArea label="Description" placeholder="The details, and what done means." rows={4} {...draft.text("desc")} />
      <div className="fields">
        <TaskPicker
          label="Parent"
          isSingle
          disabled={task !== undefined && task.status !== "not_started"}
          tasks={others.filter(({ canDecompose }) => canDecompose)}
          empty="No task can have subtasks yet."
          chosen={values.parent ? [values.parent] : []}
          onChange={([chosen = ""]) => draft.set({ parent: chosen })}
        />
        <TaskPicker
          label="Depends on"
          tasks={others}
          empty="There are no other tasks."
          chosen={values.dependsOn}
          onChange={(dependsOn) => draft.set({ dependsOn })}
        />
        <PersonaField fallback="The workspace's" {...draft.text("persona")} />
        <EnvironmentField fallback="The workspace's" {...draft.text("env")} />
      </div>
      {names.length > 1 && (
        <fieldset className="field">
          <legend>Repositories</legend>
          <div className="row wrap">
            {names.map((name) => (
              <Checkbox key={name} label={name} checked={spanned.includes(name)} onChange={() => toggleRepo(name)} />
            ))}
          </div>
        </fieldset>
      )}
      {defaults?.worktrees && !values.parent && (
        <TextField
          label="Base branch"
          mono
          help="The task starts from this branch, and is merged into it."
          placeholder={usualBases.join(", ")}
          {...draft.text("base")}
        />
      )}
      <TextField
        label="Check"
        mono
        help="A shell line that must pass before the task is approved."
        placeholder={defaults?.check ?? ""}
        {...draft.text("check")}
      />
      <Checkbox label="Can decompose" help="You or its agent may give it subtasks." {...draft.flag("canDecompose")} />
    </FormDialog>
  );
}
