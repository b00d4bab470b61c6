import "./notes.css";
import { CheckIcon, FileIcon, LawIcon, LightBulbIcon, SyncIcon } from "@primer/octicons-react";
import type { ReactElement } from "react";
import { Link } from "wouter";
import type { Decision, Finding } from "../api/types.ts";
import { fileUrl, noteUrl, workspaceUrl } from "../shell/addresses.ts";
import { showDialog } from "../ui/dialog.tsx";
import { Badge, Time } from "../ui/marks.tsx";
import { Menu } from "../ui/menu.tsx";
import { Prose } from "../ui/prose.tsx";
import { DecisionForm, FindingForm, ResolveForm } from "./note-forms.tsx";

export type Note = Finding | Decision;

export function bodyOf(note: Note): string {
  return "content" in note ? note.content : note.rationale;
}

/** A finding's category is one more tag. */
export function tagsOf(note: Note): string[] {
  return [...new Set([...("category" in note && note.category ? [note.category] : []), ...note.tags])];
}

export function NoteCard({ note, workspace }: { note: Note; workspace: string }): ReactElement {
  const { id, title, refs, status, stale, unread, supersededBy, resolution, author, createdAt } = note;
  const kind = "content" in note ? "finding" : "decision";
  const Replacement = kind === "finding" ? FindingForm : DecisionForm;
  const items = [
    {
      label: "Supersede…",
      icon: SyncIcon,
      run: () => showDialog(<Replacement workspace={workspace} supersedes={id} />),
    },
    {
      label: kind === "finding" ? "Resolve…" : "Withdraw…",
      icon: CheckIcon,
      run: () => showDialog(<ResolveForm {...{ workspace, kind, id }} />),
    },
  ];
  return (
    <article className="card note" data-status={status} aria-label={id}>
      {kind === "finding" ? <LightBulbIcon /> : <LawIcon />}
      <div className="grow stack tight">
        <h3>{title}</h3>
        {bodyOf(note) && <Prose text={bodyOf(note)} />}
        {"alternatives" in note && note.alternatives.length > 0 && (
          <p className="muted">Instead of: {note.alternatives.join("; ")}</p>
        )}
        {resolution && <p className="muted">Closed because: {resolution}</p>}
        {refs.map((ref) => (
          <Link
            key={JSON.stringify(ref)}
            className="row link mono"
            href={fileUrl(workspace, ref, [ref.startLine, ref.endLine])}
          >
            <FileIcon size={14} />
            <span className="clip">
              {ref.repo}:{ref.path}:{[...new Set([ref.startLine, ref.endLine])].join("-")}
            </span>
          </Link>
        ))}
        <footer className="row wrap">
          {status === "resolved" && <Badge tone="success">{kind === "finding" ? "Resolved" : "Withdrawn"}</Badge>}
          {supersededBy && (
            <Link href={noteUrl(workspace, kind, supersededBy)}>
              <Badge tone="special">Superseded by {supersededBy}</Badge>
            </Link>
          )}
          {stale && (
            <Badge tone="warning" title="The text that it cites has changed.">
              Stale
            </Badge>
          )}
          {unread && (
            <Badge tone="warning" title="It cites lines that had never been delivered to a reader.">
              Cites unread lines
            </Badge>
          )}
          {tagsOf(note).map((tag) => (
            <Link key={tag} className="row" href={workspaceUrl(workspace, `${kind}s`, { tag })}>
              <Badge>{tag}</Badge>
            </Link>
          ))}
          <span className="grow" />
          <span className="figure">{author ? `${id} by ${author}` : id} ·</span>
          <Time at={createdAt} />
        </footer>
      </div>
      {status === "current" && <Menu label={`Actions for ${id}`} items={items} />}
    </article>
  );
}
