import type { ReactElement } from "react";
import { act } from "../api/queries.ts";
import { useDraft } from "../ui/draft.ts";
import { linesOf, TextArea, TextField } from "../ui/fields.tsx";
import { FormDialog } from "../ui/form.tsx";
import { bodyOf, NOTE_KINDS, type Note, type NoteKind, refText } from "./model.ts";

interface Props {
  workspace: string;
  kind: NoteKind;
  /** The note that it replaces, and starts from. */
  supersedes?: Note;
  /** A ref to start with. */
  about?: string;
}

const WORDS: Record<NoteKind, { title: string; body: string }> = {
  finding: { title: "What you found, in a line", body: "Details" },
  decision: { title: "What is decided, in a line", body: "Why" },
};

export function NoteForm({ workspace, kind, supersedes: old, about = "" }: Props): ReactElement {
  const draft = useDraft(`${kind}.${workspace}.${old?.id ?? "new"}`, {
    title: old?.title ?? "",
    body: old ? bodyOf(old) : "",
    category: (old && "category" in old && old.category) || "",
    alternatives: old && "alternatives" in old ? old.alternatives.join("\n") : "",
    tags: old?.tags.join(", ") ?? "",
    // The form cites the user's checkout, which lacks the lines that are only on a task's branch.
    refs:
      old?.refs
        .filter(({ task }) => !task)
        .map(refText)
        .join("\n") ?? about,
  });
  const { title, body, category, alternatives, tags, refs } = draft.values;
  const shared = { workspace, title, tags: [tags], ref: linesOf(refs), supersedes: old?.id };
  const send = (): Promise<unknown> =>
    kind === "finding"
      ? act("finding.post", { ...shared, content: body, category: category.trim() || undefined })
      : act("decision.post", { ...shared, rationale: body, alternative: linesOf(alternatives) });
  return (
    <FormDialog title={old ? `Supersede ${old.id}` : `New ${kind}`} action="Record" draft={draft} send={send}>
      <TextField label="Title" required placeholder={WORDS[kind].title} {...draft.text("title")} />
      <TextArea label={WORDS[kind].body} rows={4} {...draft.text("body")} />
      {kind === "decision" && (
        <TextArea
          label="Alternatives"
          rows={2}
          help="What was turned down, one a line."
          {...draft.text("alternatives")}
        />
      )}
      <div className="fields">
        {kind === "finding" && <TextField label="Category" placeholder="Such as bug" {...draft.text("category")} />}
        <TextField label="Tags" placeholder="Between commas" {...draft.text("tags")} />
      </div>
      <TextArea
        label="Lines that it is about"
        mono
        rows={2}
        help="One a line, as repo:path or repo:path:start-end. It goes stale when those lines change."
        {...draft.text("refs")}
      />
    </FormDialog>
  );
}

export function ResolveForm({ workspace, kind, id }: { workspace: string; kind: NoteKind; id: string }): ReactElement {
  const draft = useDraft(`resolve.${workspace}.${id}`, { notes: "" });
  const verb = NOTE_KINDS[kind].close;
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
