import { LightBulbIcon } from "@primer/octicons-react";
import { type MouseEvent, type ReactElement, useMemo, useState } from "react";
import { Virtuoso } from "react-virtuoso";
import { useOperation } from "../api/queries.ts";
import type { Result } from "../api/types.ts";
import { useColours } from "../code/colours.ts";
import { CodeText } from "../code/line.tsx";
import { NoteCard } from "../notes/note-card.tsx";
import { NoteForm } from "../notes/note-forms.tsx";
import { workspaceUrl } from "../shell/addresses.ts";
import { Page } from "../shell/page.tsx";
import { useParam, useViewParams } from "../shell/params.ts";
import { useWorkspace } from "../shell/workspace.ts";
import { Button } from "../ui/button.tsx";
import { showDialog } from "../ui/dialog.tsx";
import { lineRange, plural, whole } from "../ui/format.ts";
import { Loaded } from "../ui/states.tsx";
import { Legend } from "./legend.tsx";
import { STATES } from "./tree.ts";

type View = Result<"workspace.view">;
type State = (typeof STATES)[number];

/** Lines above a linked one stay in view. */
const LEAD_IN = 5;

export default function FilePage(): ReactElement {
  const { slug: workspace } = useWorkspace();
  const { repo = "", path = "", lines } = useViewParams();
  const ref = `${repo}:${path}`;
  const view = useOperation("workspace.view", { workspace, ref });
  const names = [repo, ...path.split("/")];
  const trail = names.slice(0, -1).map((label, at) => ({
    label,
    href: workspaceUrl(workspace, "reading", { at: names.slice(0, at + 1).join("/"), panel: "files" }),
  }));
  const record = (
    <Button
      icon={LightBulbIcon}
      onClick={() =>
        showDialog(<NoteForm workspace={workspace} kind="finding" about={lines ? `${ref}:${lines}` : ref} />)
      }
    >
      Record a finding
    </Button>
  );
  return (
    <Page
      title={names.at(-1) || "File"}
      trail={[{ label: "Reading", href: workspaceUrl(workspace, "reading") }, ...trail]}
      actions={view.data && record}
    >
      <Loaded query={view}>{(file) => <Source key={ref} file={file} />}</Loaded>
    </Page>
  );
}

/** A line that is split between chunks is read only if all of them are. */
function statesOf({ ranges }: View): State[] {
  const states: State[] = [];
  for (const { startLine, endLine, state } of ranges) {
    for (let line = startLine; line <= endLine; line++)
      if ((states[line - 1] ?? "read") === "read") states[line - 1] = state;
  }
  return states;
}

function Source({ file }: { file: View }): ReactElement {
  const { slug: workspace } = useWorkspace();
  const text = useMemo(() => file.text.replaceAll("\r\n", "\n").replace(/\n$/, ""), [file]);
  const lines = useMemo(() => text.split("\n"), [text]);
  const states = useMemo(() => statesOf(file), [file]);
  const colours = useColours(file.path, text);
  const [range, setRange] = useParam("lines");
  const [first = 0, last = first] = range.split("-").map((number) => Number(number) || 0);
  const [start] = useState(Math.min(Math.max(0, first - LEAD_IN), lines.length - 1));

  const findings = useOperation("finding.list", { workspace }).data?.findings ?? [];
  const decisions = useOperation("decision.list", { workspace }).data?.decisions ?? [];
  // A note stands below the lines that it cites; one on the whole file, or on lines that are gone, stands above them all.
  const cited = [...decisions, ...findings].flatMap((note) =>
    note.refs
      .filter(({ repo, path, task }) => repo === file.repo && path === file.path && !task)
      .map(({ startLine, endLine, stale }) => ({
        note,
        startLine,
        below: stale || endLine - startLine + 1 >= lines.length ? 0 : endLine,
      })),
  );
  const notesBelow = (line: number): ReactElement[] =>
    [...new Set(cited.flatMap(({ note, below }) => (below === line ? note : [])))].map((note) => (
      <div key={note.id} className="code-aside">
        <NoteCard note={note} workspace={workspace} />
      </div>
    ));
  const choose = (line: number, { shiftKey }: MouseEvent): void => {
    if (shiftKey && first) setRange(lineRange(Math.min(first, line), Math.max(first, line)));
    else setRange(range === String(line) ? "" : String(line));
  };

  const amounts = STATES.map((state) => [state, whole(states.filter((each) => each === state).length)]);
  return (
    <>
      <div className="toolbar row">
        <span className="muted small">{plural(file.endLine, "line")}</span>
        <Legend amounts={Object.fromEntries(amounts)} />
        <span className="grow" />
        <span className="muted small">Looking here earns no coverage.</span>
      </div>
      <Virtuoso
        className="grow"
        data={lines}
        initialTopMostItemIndex={start}
        increaseViewportBy={400}
        itemContent={(at, content) => {
          const line = at + 1;
          return (
            <>
              {at === 0 && notesBelow(0)}
              <div
                className="code-line source-line"
                data-state={states[at]}
                data-chosen={first <= line && line <= last}
                data-cited={cited.some(({ startLine, below }) => startLine <= line && line <= below)}
              >
                <button
                  type="button"
                  className="code-number"
                  tabIndex={-1}
                  aria-label={`Line ${line}, ${states[at]}`}
                  onClick={(event) => choose(line, event)}
                >
                  {line}
                </button>
                <CodeText text={content} tokens={colours?.[at]} />
              </div>
              {notesBelow(line)}
            </>
          );
        }}
      />
    </>
  );
}
