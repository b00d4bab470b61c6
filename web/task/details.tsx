import type { ReactElement, ReactNode } from "react";
import { useOperation } from "../api/queries.ts";
import type { TaskDetail } from "../api/types.ts";
import { GitHubLinks } from "../github/links.tsx";
import { useWorkspace } from "../shell/workspace.ts";
import { Bases } from "../tasks/bases.tsx";
import { Relations } from "../tasks/relations.tsx";
import { Badge, Time } from "../ui/marks.tsx";
import { Prose } from "../ui/prose.tsx";
import { describeUsage } from "./usage.ts";

function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactElement {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Details({ task, withDescription }: { task: TaskDetail; withDescription: boolean }): ReactElement {
  const { defaults, repos } = useWorkspace();
  const tasks = useOperation("task.list", { workspace: task.workspace }).data?.tasks ?? [];
  const { lastAttempt, lastCheck, bases, branch } = task;
  const usage = lastAttempt && describeUsage(task.usage);
  const check = task.check ?? defaults.check;
  return (
    <aside className="stack task-details" aria-label="Details">
      {withDescription && task.description && (
        <section>
          <h3 className="label">Description</h3>
          <Prose text={task.description} />
        </section>
      )}
      <Facts
        facts={{
          Persona: task.persona ?? lastAttempt?.persona ?? defaults.persona ?? "The default",
          Environment: task.env ?? lastAttempt?.env ?? defaults.env ?? "The default",
          Repositories: (task.repos.length > 0 ? task.repos : repos.map(({ name }) => name)).join(", "),
          Check: check && <code>{check}</code>,
          "Last check": lastCheck && (
            <Badge tone={lastCheck.passed ? "success" : "danger"}>{lastCheck.passed ? "Passed" : "Failed"}</Badge>
          ),
          Tokens: usage?.tokens,
          Cost: usage?.cost,
          Updated: <Time at={task.updatedAt} />,
        }}
      />
      <Bases task={task} />
      {branch && (
        <section>
          <h3 className="label">Branch</h3>
          <code className="branch">{branch}</code>
          {bases.map(({ repo, ahead, behind }) => (
            <p key={repo} className="row" title={task.worktrees.find((each) => each.repo === repo)?.path}>
              <span className="grow clip">{repo}</span>
              <span className="figure">
                {ahead} ahead, {behind} behind
              </span>
            </p>
          ))}
        </section>
      )}
      <GitHubLinks task={task} />
      <Relations task={task} tasks={tasks} />
    </aside>
  );
}
