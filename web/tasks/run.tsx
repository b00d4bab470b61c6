// Running the whole graph.
import type { ReactElement } from "react";
import { isRunning, startJob } from "../api/jobs.ts";
import type { Job, Result, RunEvent } from "../api/types.ts";
import { JobStrip } from "../shell/job-strip.tsx";
import { useDraft } from "../ui/draft.ts";
import { Checkbox, numberIn, TextField } from "../ui/fields.tsx";
import { FormDialog } from "../ui/form.tsx";
import { plural, whole } from "../ui/format.ts";

type Outcome = Extract<Result<"workspace.run">, { total: number }>;

export function RunDialog({ workspace }: { workspace: string }): ReactElement {
  const draft = useDraft(`run.${workspace}`, { concurrency: "", retries: "", autoComplete: false });
  const { concurrency, retries, autoComplete } = draft.values;
  const send = (): Promise<void> =>
    startJob("workspace.run", {
      workspace,
      autoComplete,
      concurrency: numberIn(concurrency),
      retries: numberIn(retries),
    });
  return (
    <FormDialog title="Run all tasks" action="Run" send={send}>
      <p className="muted">
        Tasks start as they become ready, those on the longest chain first. The run goes on if you close this page.
      </p>
      <div className="fields">
        <TextField label="Agents at once" type="number" min={1} placeholder="4" {...draft.text("concurrency")} />
        <TextField
          label="Retries after a failed check"
          type="number"
          min={0}
          placeholder="0"
          {...draft.text("retries")}
        />
      </div>
      <Checkbox
        label="Approve automatically"
        help="Work that passes its check, or has none, is approved without your review. Nothing is merged."
        {...draft.flag("autoComplete")}
      />
    </FormDialog>
  );
}

export function RunStrip({ job }: { job: Job }): ReactElement {
  const outcome = job.result as Outcome | null;
  const standing = outcome ?? (job.events as RunEvent[]).findLast((event) => event.type === "progress");
  const active = standing?.active ?? [];
  const working = active.filter(({ status }) => status === "working").length;
  const ending = outcome?.ok
    ? "Every task is complete"
    : outcome?.interrupted
      ? "The run was stopped"
      : "The run needs you";
  const counts = standing && [
    `${whole(standing.complete)} of ${plural(standing.total, "task")} complete`,
    working > 0 && `${working} working`,
    active.length > working && `${active.length - working} waiting for you`,
  ];
  return (
    <JobStrip
      job={job}
      headline={isRunning(job) ? "Running" : ending}
      isSuccess={outcome?.ok === true}
      problems={active.flatMap(({ id, problem }) =>
        problem ? { ...problem, message: `${id}: ${problem.message}` } : [],
      )}
    >
      {counts?.filter(Boolean).join(" · ")}
    </JobStrip>
  );
}
