import type { ReactElement } from "react";
import { navigate } from "wouter/use-browser-location";
import { act } from "../api/queries.ts";
import { PersonaField } from "../settings/choices.tsx";
import { workspaceUrl } from "../shell/addresses.ts";
import { useDraft } from "../ui/draft.ts";
import { linesOf, TextArea, TextField } from "../ui/fields.tsx";
import { FormDialog } from "../ui/form.tsx";

export function NewWorkspaceDialog(): ReactElement {
  const draft = useDraft("workspace.new", { name: "", desc: "", repo: "", persona: "" });
  const send = async (): Promise<void> => {
    const { slug } = await act("workspace.create", { ...draft.values, repo: linesOf(draft.values.repo) });
    navigate(workspaceUrl(slug));
  };
  return (
    <FormDialog title="New workspace" action="Create workspace" draft={draft} send={send}>
      <TextField label="Name" required {...draft.text("name")} />
      <TextArea
        label="Repositories"
        mono
        help="One a line: a folder on the server's machine, or a URL to clone."
        {...draft.text("repo")}
      />
      <TextArea
        label="Description"
        rows={2}
        help="What it is for. Every task's agent is told."
        {...draft.text("desc")}
      />
      <PersonaField fallback="The default" {...draft.text("persona")} />
    </FormDialog>
  );
}
