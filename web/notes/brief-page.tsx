import "./notes.css";
import { CopyIcon } from "@primer/octicons-react";
import type { ReactElement } from "react";
import { Link } from "wouter";
import { useOperation } from "../api/queries.ts";
import type { Result } from "../api/types.ts";
import { taskUrl, useParam, workspaceUrl } from "../shell/addresses.ts";
import { Filter } from "../shell/filters.tsx";
import { Column, Page, Section } from "../shell/page.tsx";
import { useWorkspace } from "../shell/workspace.ts";
import { describeStatus, StatusIcon } from "../tasks/status.tsx";
import { ActionButton } from "../ui/action-button.tsx";
import { numberIn, type Option } from "../ui/fields.tsx";
import { plural, whole } from "../ui/format.ts";
import { Tabs } from "../ui/marks.tsx";
import { Loaded } from "../ui/states.tsx";
import { toast } from "../ui/toasts.tsx";
import { NoteCard } from "./note-card.tsx";

type Brief = Result<"workspace.brief">;

const BUDGETS = [1000, 2000, 8000, 16_000].map((tokens): Option => [String(tokens), plural(tokens, "token")]);

export default function BriefPage(): ReactElement {
  const { slug: workspace } = useWorkspace();
  const [[task], [budget], [form]] = [useParam("task"), useParam("tokens"), useParam("as")];
  const brief = useOperation(
    "workspace.brief",
    { workspace, task: task || undefined, maxTokens: numberIn(budget) },
    { keepPrevious: true },
  );
  const open = useOperation("task.list", { workspace }).data?.tasks.filter(({ status }) => status !== "complete") ?? [];
  const kept = { ...(task && { task }), ...(budget && { tokens: budget }) };
  const tabs = [
    { label: "Digest", href: workspaceUrl(workspace, "brief", kept), isCurrent: form !== "text" },
    {
      label: "As an agent gets it",
      href: workspaceUrl(workspace, "brief", { ...kept, as: "text" }),
      isCurrent: form === "text",
    },
  ];
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(brief.data?.text ?? "");
    toast({ tone: "success", message: "Copied the brief." });
  };
  const actions = brief.data && (
    <>
      <span className="figure">{plural(brief.data.tokens, "token")}</span>
      {isSecureContext && (
        <ActionButton icon={CopyIcon} action={copy}>
          Copy
        </ActionButton>
      )}
    </>
  );
  return (
    <Page title="Brief" actions={actions}>
      <div className="toolbar row notes-bar">
        <Tabs label="Form" tabs={tabs} />
        <span className="grow" />
        <Filter
          name="task"
          label="Ranked for"
          any="Newest first"
          options={open.map(({ id, title }) => [id, `For ${id}: ${title}`])}
        />
        <Filter name="tokens" label="Budget" any="The usual budget" options={BUDGETS} />
      </div>
      <Loaded query={brief}>
        {(data) => (
          <Column>
            {form === "text" ? (
              <pre className="output brief-text">{data.text}</pre>
            ) : (
              <Digest brief={data} workspace={workspace} />
            )}
          </Column>
        )}
      </Loaded>
    </Page>
  );
}

function Digest({
  brief: { decisions, findings, tasks, omitted },
  workspace,
}: {
  brief: Brief;
  workspace: string;
}): ReactElement {
  const rest = (shown: number, left: number): ReactElement | false =>
    (left > 0 || shown === 0) && (
      <p className="muted">{left > 0 ? `${whole(left)} more did not fit the budget.` : "None."}</p>
    );
  return (
    <>
      <Section title="Decisions" count={decisions.length}>
        {decisions.map((note) => (
          <NoteCard key={note.id} note={note} workspace={workspace} />
        ))}
        {rest(decisions.length, omitted.decisions)}
      </Section>
      <Section title="Findings" count={findings.length}>
        {findings.map((note) => (
          <NoteCard key={note.id} note={note} workspace={workspace} />
        ))}
        {rest(findings.length, omitted.findings)}
      </Section>
      <Section title="Open tasks" count={tasks.length}>
        {tasks.length > 0 && (
          <ul className="card rows">
            {tasks.map((task) => (
              <li key={task.id} className="row">
                <StatusIcon task={task} />
                <span className="figure">{task.id}</span>
                <Link className="covers grow clip" href={taskUrl({ workspace, id: task.id })}>
                  {task.title}
                </Link>
                <span className="figure">{describeStatus(task)}</span>
              </li>
            ))}
          </ul>
        )}
        {rest(tasks.length, omitted.tasks)}
      </Section>
    </>
  );
}
