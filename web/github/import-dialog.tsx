import type { ReactElement } from "react";
import { act } from "../api/queries.ts";
import type { Input, Result } from "../api/types.ts";
import { useDraft } from "../ui/draft.ts";
import { Checkbox, SelectField, TextField } from "../ui/fields.tsx";
import { FormDialog, STAY_OPEN } from "../ui/form.tsx";
import { plural, whole } from "../ui/format.ts";
import { Notice, ReportLine } from "../ui/notices.tsx";
import { toast } from "../ui/toasts.tsx";
import { ApiField } from "./api-field.tsx";
import { usePreview } from "./use-preview.ts";

type Report = Result<"import.github">;

const MAX_REMARKS = 20;

function describe({ created, updated, unchanged, skipped }: Report): string {
  const passedOver = skipped.pullRequests + skipped.notPlanned + skipped.deleted;
  const counts = [
    plural(created.length, "new task"),
    updated.length > 0 && `${whole(updated.length)} updated`,
    unchanged > 0 && `${whole(unchanged)} unchanged`,
    passedOver > 0 && `${whole(passedOver)} skipped`,
  ];
  return counts.filter(Boolean).join(", ");
}

/** It always shows what would happen first. */
export default function ImportDialog({ workspace }: { workspace: string }): ReactElement {
  const draft = useDraft(`import.${workspace}`, {
    ...{ repository: "", state: "open", label: "", milestone: "", apiUrl: "" },
    ...{ comments: true, restore: false },
  });
  const { label, ...changes } = draft.changes;
  const input = { ...changes, label: label ? [label] : [], workspace } as Input<"import.github">;
  const [preview, keep] = usePreview<Report>(input);
  const send = async (): Promise<unknown> => {
    const report = await act("import.github", { ...input, dryRun: !preview });
    if (preview) return toast({ tone: "success", message: `Imported ${report.repository}: ${describe(report)}.` });
    keep(report);
    return STAY_OPEN;
  };
  return (
    <FormDialog title="Import GitHub issues" action={preview ? "Import" : "Preview"} draft={draft} send={send}>
      <TextField
        label="Repository"
        mono
        required
        placeholder="OWNER/REPO"
        help="Each issue becomes a task, and nothing starts. Importing again brings those tasks up to date."
        {...draft.text("repository")}
      />
      <div className="fields thirds">
        <SelectField
          label="State"
          options={[
            ["open", "Open"],
            ["closed", "Closed"],
            ["all", "All"],
          ]}
          {...draft.text("state")}
        />
        <TextField label="Labels" placeholder="Between commas" {...draft.text("label")} />
        <TextField label="Milestone" {...draft.text("milestone")} />
      </div>
      <details className="more">
        <summary>Comments, deleted tasks and GitHub Enterprise</summary>
        <div className="stack">
          <Checkbox label="Keep the comments" {...draft.flag("comments")} />
          <Checkbox label="Bring back the tasks that you deleted" {...draft.flag("restore")} />
          <ApiField {...draft.text("apiUrl")} />
        </div>
      </details>
      {preview && <Preview report={preview} />}
    </FormDialog>
  );
}

function Preview({ report }: { report: Report }): ReactElement {
  const remarks = [
    ...report.conflicts.map(({ id, detail }) => `${id}: ${detail}`),
    ...report.unlinked.map(
      ({ issue, kind, other, detail }) => `${issue} is not linked to its ${kind} ${other}: ${detail}`,
    ),
  ];
  return (
    <>
      <Notice tone="accent">
        <p role="status">
          From {report.repository}: {describe(report)}.
        </p>
      </Notice>
      {remarks.slice(0, MAX_REMARKS).map((message) => (
        <ReportLine key={message} tone="warning" message={message} />
      ))}
      {remarks.length > MAX_REMARKS && <p className="muted">and {whole(remarks.length - MAX_REMARKS)} more</p>}
    </>
  );
}
