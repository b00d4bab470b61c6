// Planning a read, and having agents do it.
import type { ReactElement } from "react";
import { isRunning, startJob } from "../api/jobs.ts";
import { act, useOperation } from "../api/queries.ts";
import type { Job, ReadEvent, Reading, Result } from "../api/types.ts";
import { PersonaField } from "../settings/choices.tsx";
import { JobStrip } from "../shell/job-strip.tsx";
import { useDraft } from "../ui/draft.ts";
import { Checkbox, linesOf, numberIn, TextArea, TextField } from "../ui/fields.tsx";
import { FormDialog } from "../ui/form.tsx";
import { compact, plural, whole } from "../ui/format.ts";
import { FailureNotice, Notice } from "../ui/states.tsx";
import { toast } from "../ui/toasts.tsx";

type Outcome = Extract<Result<"workspace.run">, { forecast: unknown }>;

export function PlanDialog({
  workspace,
  reading: { plan, scope },
}: {
  workspace: string;
  reading: Reading;
}): ReactElement {
  const draft = useDraft(`plan.${workspace}`, {
    contextWindow: String(plan?.contextWindow ?? ""),
    include: scope.include.join("\n"),
    exclude: scope.exclude.join("\n"),
    allFiles: scope.allFiles,
    receipts: plan?.receipts ?? true,
    force: false,
  });
  const { contextWindow, include, exclude, force, ...flags } = draft.values;
  const send = async (): Promise<void> => {
    const globs = { include: linesOf(include), exclude: linesOf(exclude) };
    const { segments } = await act("workspace.fullread.plan", {
      workspace,
      contextWindow: numberIn(contextWindow),
      ...globs,
      ...flags,
      force,
      refresh: !force,
    });
    toast({ tone: "success", message: `Planned ${plural(segments.length, "segment")}.` });
  };
  return (
    <FormDialog
      title={plan ? "Plan again" : "Plan a read"}
      action={force ? "Clear coverage and plan" : "Make the plan"}
      isDangerous={force}
      draft={draft}
      send={send}
    >
      <p className="muted">
        {plan
          ? "The new plan follows the files as they are now, and keeps coverage and summaries."
          : "Planning calls no model. It divides the source into segments that each fit one reader."}
      </p>
      <TextField
        label="Context window"
        type="number"
        min={1}
        placeholder="131072"
        help="The reader's, in tokens."
        {...draft.text("contextWindow")}
      />
      <div className="fields">
        <TextArea label="Only these files" mono rows={2} help="Globs, one a line." {...draft.text("include")} />
        <TextArea label="Not these files" mono rows={2} {...draft.text("exclude")} />
      </div>
      <Checkbox label="Lock, vendored, generated and minified files too" {...draft.flag("allFiles")} />
      <Checkbox
        label="Receipts"
        help="A chunk counts only once its reader proves that it arrived. A run needs them; turning them on reopens what was read without."
        {...draft.flag("receipts")}
      />
      {plan && (
        <Checkbox
          label="Start again"
          help="Clears coverage and summaries. Findings and decisions stay."
          {...draft.flag("force")}
        />
      )}
    </FormDialog>
  );
}

export function ReadDialog({ workspace }: { workspace: string }): ReactElement {
  const draft = useDraft(`read.${workspace}`, { persona: "", concurrency: "4" });
  const run = { workspace, read: true, persona: draft.values.persona || undefined };
  const preview = useOperation("workspace.run", { ...run, dryRun: true });
  const forecast = preview.error ? undefined : (preview.data as Outcome | undefined)?.forecast;
  const send = (): Promise<void> =>
    startJob("workspace.run", { ...run, concurrency: numberIn(draft.values.concurrency) });
  return (
    <FormDialog title="Run a read" action="Start reading" send={send}>
      <p className="muted">
        A fresh, read-only agent reads each segment and records what it finds. You can stop the run and continue it
        later.
      </p>
      <div className="fields">
        <PersonaField fallback="The default reader" {...draft.text("persona")} />
        <TextField label="Agents at once" type="number" min={1} {...draft.text("concurrency")} />
      </div>
      {preview.error ? (
        <FailureNotice error={preview.error} />
      ) : (
        <Notice tone="accent">
          <p role="status">
            {forecast
              ? `This sends about ${compact(forecast.tokens)} tokens in ${plural(forecast.segments, "segment")}. Agents resend their conversation with each page, so they use more.`
              : "Counting what there is to send…"}
          </p>
        </Notice>
      )}
    </FormDialog>
  );
}

export function ReadStrip({ job }: { job: Job }): ReactElement {
  const outcome = job.result as Outcome | null;
  const standing = (job.events as ReadEvent[]).findLast((event) => event.type === "reading");
  const ending = outcome?.ok
    ? "The read is complete and verified"
    : outcome?.interrupted
      ? "The read was stopped"
      : "The read is not complete";
  const active = isRunning(job) ? (standing?.active ?? []).map(({ id }) => id).join(", ") : "";
  return (
    <JobStrip
      job={job}
      headline={isRunning(job) ? "Reading" : ending}
      isSuccess={outcome?.ok === true}
      problems={(outcome?.failures ?? []).map(({ id, problem }) => ({
        message: `${id}: ${problem?.message}`,
        hint: `Its transcript is ${problem?.transcript}`,
      }))}
    >
      {standing && `${whole(standing.closed)} of ${plural(standing.total, "segment")} closed`}
      {active && ` · now ${active}`}
    </JobStrip>
  );
}
