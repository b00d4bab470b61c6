import { FilterIcon, PlusIcon } from "@primer/octicons-react";
import type { ReactElement } from "react";
import { Virtuoso } from "react-virtuoso";
import { useLocation } from "wouter";
import { useOperation } from "../api/queries.ts";
import { workspaceUrl } from "../shell/addresses.ts";
import { Filter, TextFilter } from "../shell/filters.tsx";
import { Page } from "../shell/page.tsx";
import { replaceParams, useViewParams } from "../shell/params.ts";
import { useWorkspace } from "../shell/workspace.ts";
import { Button } from "../ui/button.tsx";
import { showDialog } from "../ui/dialog.tsx";
import { hasWords } from "../ui/format.ts";
import { Tabs } from "../ui/marks.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { bodyOf, NOTE_KINDS, type Note, tagsOf } from "./model.ts";
import { NoteCard } from "./note-card.tsx";
import { NoteForm } from "./note-forms.tsx";

export default function NotesPage(): ReactElement {
  const { slug: workspace } = useWorkspace();
  const kind = useLocation()[0].includes(`${workspace}/decisions`) ? "decision" : "finding";
  const { q = "", tag, show, id } = useViewParams();
  const findings = useOperation("finding.list", { workspace, all: true });
  const decisions = useOperation("decision.list", { workspace, all: true });
  const lists: Record<typeof kind, Note[] | undefined> = {
    finding: findings.data?.findings,
    decision: decisions.data?.decisions,
  };
  const notes = lists[kind] ?? [];
  const isCurrent = ({ status }: Note): boolean => status === "current";
  const matches = (note: Note): boolean =>
    (show === "closed" ? !isCurrent(note) : isCurrent(note) && (show !== "stale" || note.stale)) &&
    (!tag || tagsOf(note).includes(tag)) &&
    hasWords([note.id, note.title, bodyOf(note), ...note.refs.map(({ path }) => path)].join(" "), q);
  const shown = notes.filter((note) => (id ? note.id === id : matches(note))).reverse();

  const { icon, purpose } = NOTE_KINDS[kind];
  const add = (
    <Button
      variant="primary"
      icon={PlusIcon}
      onClick={() => showDialog(<NoteForm workspace={workspace} kind={kind} />)}
    >
      New {kind}
    </Button>
  );
  const tabs = [
    { label: "Findings", href: workspaceUrl(workspace, "findings"), count: lists.finding?.filter(isCurrent).length },
    { label: "Decisions", href: workspaceUrl(workspace, "decisions"), count: lists.decision?.filter(isCurrent).length },
  ];
  return (
    <Page title="Findings and decisions" actions={add}>
      <div className="toolbar row tabbed">
        <Tabs label="Kind" tabs={tabs} />
        <span className="grow" />
        {id ? (
          <Button onClick={() => replaceParams({})}>Show all</Button>
        ) : (
          <>
            <TextFilter label={`Filter ${kind}s`} />
            <Filter
              name="tag"
              label="Tag"
              any="Any tag"
              options={[...new Set(notes.flatMap(tagsOf))].sort().map((each) => [each, each])}
            />
            <Filter
              name="show"
              label="Show"
              any="Current"
              options={[
                ["stale", "Stale"],
                ["closed", "Closed"],
              ]}
            />
          </>
        )}
      </div>
      <Loaded<unknown> query={kind === "finding" ? findings : decisions}>
        {() => {
          if (notes.length === 0)
            return (
              <Empty icon={icon} title={`No ${kind}s yet`}>
                {purpose}
              </Empty>
            );
          if (shown.length === 0) return <Empty icon={FilterIcon} title={`No ${kind} matches these filters`} />;
          return (
            <Virtuoso
              key={kind}
              className="grow"
              data={shown}
              increaseViewportBy={300}
              computeItemKey={(_, note) => note.id}
              itemContent={(_, note) => (
                <div className="note-slot">
                  <NoteCard note={note} workspace={workspace} />
                </div>
              )}
            />
          );
        }}
      </Loaded>
    </Page>
  );
}
