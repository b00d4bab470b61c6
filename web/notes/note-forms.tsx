import type { ReactElement } from "react";
import { act } from "../api/queries.ts";
import { useDraft } from "../ui/draft.ts";
import { linesOf, TextArea, TextField } from "../ui/fields.tsx";
import { FormDialog } from "../ui/form.tsx";

interface Props {
  workspace: string;
  supersedes?: string;
  /** A ref to start with. */
  about?: string;
}

const REFS_HELP = "One a line, as repo:path or repo:path:start-end. It goes stale when those lines change.";

export function FindingForm({ workspace, supersedes, about = "" }: Props): ReactElement {
  const draft = useDraft(`finding.${workspace}.${supersedes}`, {
    title: "",
    content: "",
    category: "",
    tags: "",
    ref: about,
  });
  const { category, tags, ref, ...texts } = draft.values;
  const send = (): Promise<unknown> =>
    act("finding.post", {
      ...texts,
      category: category.trim() || undefined,
      tags: [tags],
      ref: linesOf(ref),
      workspace,
      supersedes,
    });
  return (
    <FormDialog
      title={supersedes ? `Supersede ${supersedes}` : "New finding"}
      action="Record"
      draft={draft}
      send={send}
    >
      <TextField label="Title" required placeholder="What you found, in a line" {...draft.text("title")} />
      <TextArea label="Details" rows={4} {...draft.text("content")} />
      <div className="fields">
        <TextField label="Category" placeholder="Such as bug" {...draft.text("category")} />
        <TextField label="Tags" placeholder="Between commas" {...draft.text("tags")} />
      </div>
      <TextArea label="Lines that it is about" mono rows={2} help={REFS_HELP} {...draft.text("ref")} />
    </FormDialog>
  );
}

export function DecisionForm({ workspace, supersedes }: Props): ReactElement {
  const draft = useDraft(`decision.${workspace}.${supersedes}`, {
    title: "",
    rationale: "",
    alternative: "",
    tags: "",
    ref: "",
  });
  const { alternative, tags, ref, ...texts } = draft.values;
  const send = (): Promise<unknown> =>
    act("decision.post", {
      ...texts,
      alternative: linesOf(alternative),
      tags: [tags],
      ref: linesOf(ref),
      workspace,
      supersedes,
    });
  return (
    <FormDialog
      title={supersedes ? `Supersede ${supersedes}` : "New decision"}
      action="Record"
      draft={draft}
      send={send}
    >
      <TextField label="Title" required placeholder="What is decided, in a line" {...draft.text("title")} />
      <TextArea label="Why" rows={4} {...draft.text("rationale")} />
      <TextArea label="Alternatives" rows={2} help="What was turned down, one a line." {...draft.text("alternative")} />
      <TextField label="Tags" placeholder="Between commas" {...draft.text("tags")} />
      <TextArea label="Lines that it is about" mono rows={2} help={REFS_HELP} {...draft.text("ref")} />
    </FormDialog>
  );
}

export function ResolveForm({
  workspace,
  kind,
  id,
}: {
  workspace: string;
  kind: "finding" | "decision";
  id: string;
}): ReactElement {
  const draft = useDraft(`resolve.${workspace}.${id}`, { notes: "" });
  const verb = kind === "finding" ? "Resolve" : "Withdraw";
  return (
    <FormDialog
      title={`${verb} ${id}`}
      action={verb}
      draft={draft}
      send={() => act(`${kind}.resolve`, { ...draft.changes, workspace, id })}
    >
      <TextArea label="Why does it no longer hold?" help="Briefs will leave it out." {...draft.text("notes")} />
    </FormDialog>
  );
}
