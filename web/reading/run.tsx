// Having agents read everything.
import type { ReactElement } from "react";
import { isRunning, startJob } from "../api/jobs.ts";
import { useOperation } from "../api/queries.ts";
import type { Job, ReadEvent, Result } from "../api/types.ts";
import { PersonaField } from "../settings/choices.tsx";
import { JobStrip } from "../shell/job-strip.tsx";
import { useDraft } from "../ui/draft.ts";
import { numberIn, TextField } from "../ui/fields.tsx";
import { FormDialog } from "../ui/form.tsx";
import { compact, plural, whole } from "../ui/format.ts";
import { FailureNotice, Notice } from "../ui/notices.tsx";

type Outcome = Extract<Result<"workspace.run">, { forecast: unknown }>;

export function ReadDialog({ workspace }: { workspace: string }): ReactElement {
  const draft = useDraft(`read.${workspace}`, { persona: "", concurrency: "" });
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
        <TextField label="Agents at once" type="number" min={1} placeholder="4" {...draft.text("concurrency")} />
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
          {forecast?.largeShares.map(({ repo, path, tokens, percent }) => (
            <p key={`${repo}:${path}`}>
              <code>
                {repo}:{path}
              </code>{" "}
              is {percent}% of that, {compact(tokens)} tokens.
            </p>
          ))}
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
