// What a task has on GitHub: the issue that it came from, and its pull requests.
import { GitPullRequestIcon, type Icon, IssueOpenedIcon, LinkExternalIcon } from "@primer/octicons-react";
import type { ReactElement } from "react";
import type { TaskDetail } from "../api/types.ts";
import { plural } from "../ui/format.ts";
import { Badge, Time } from "../ui/marks.tsx";
import { Prose } from "../ui/prose.tsx";

/** The address came from a server or a file, so anything but a web address stays text. */
function OutsideLink({ url, icon: Glyph }: { url: string; icon: Icon }): ReactElement {
  const [, repository, number] = /^https?:\/\/[^/]+\/([^/]+\/[^/]+)\/(?:issues|pull)\/(\d+)$/i.exec(url) ?? [];
  return (
    <a
      className="row"
      title={url}
      {...(/^https?:\/\//i.test(url) && { href: url, target: "_blank", rel: "noreferrer" })}
    >
      <Glyph className="muted" />
      <span className="grow clip">{repository ? `${repository}#${number}` : url}</span>
      <LinkExternalIcon size={12} className="muted" />
    </a>
  );
}

export function GitHubLinks({ task: { origin, issueComments, pullRequests } }: { task: TaskDetail }): ReactElement {
  return (
    <>
      {origin && (
        <section className="stack tight">
          <div className="relations">
            <h3 className="label">Imported from</h3>
            <OutsideLink url={origin.url} icon={IssueOpenedIcon} />
          </div>
          {origin.labels.length > 0 && (
            <p className="row wrap">
              {origin.labels.map((label) => (
                <Badge key={label}>{label}</Badge>
              ))}
            </p>
          )}
          {issueComments.length > 0 && (
            <details className="more">
              <summary>{plural(issueComments.length, "comment")}</summary>
              <div className="stack">
                {issueComments.map(({ author, createdAt, body }, at) => (
                  <div key={String(at)}>
                    <p className="row">
                      <strong className="grow clip">{author ?? "A deleted account"}</strong>
                      {createdAt && <Time at={createdAt} />}
                    </p>
                    <Prose text={body} />
                  </div>
                ))}
              </div>
            </details>
          )}
        </section>
      )}
      {pullRequests.length > 0 && (
        <section className="relations">
          <h3 className="label">Pull requests</h3>
          {pullRequests.map(({ url }) => (
            <OutsideLink key={url} url={url} icon={GitPullRequestIcon} />
          ))}
        </section>
      )}
    </>
  );
}
