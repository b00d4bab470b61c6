import { StackIcon } from "@primer/octicons-react";
import { type ReactElement, useMemo } from "react";
import { Virtuoso } from "react-virtuoso";
import { Link } from "wouter";
import type { Coverage, Reading, Status } from "../api/types.ts";
import { StatusIcon } from "../tasks/status.tsx";
import { compact, percent } from "../ui/format.ts";
import { Badge } from "../ui/marks.tsx";
import { Prose } from "../ui/prose.tsx";
import { Empty } from "../ui/states.tsx";

type Segment = Reading["segments"][number];

interface Props {
  segments: readonly Segment[];
  files: Coverage["files"];
  chosen: string | undefined;
  /** With empty text, the view with no segment chosen. */
  urlOf(id: string): string;
}

const LOOKS: Record<Segment["status"], Status> = { open: "not_started", claimed: "working", closed: "complete" };

/** For each segment, the deepest folder that holds all of its files. */
function foldersOf(files: Coverage["files"]): Map<string, string[]> {
  const folders = new Map<string, string[]>();
  for (const { repo, path, segments } of files) {
    const names = [repo, ...path.split("/")];
    for (const id of segments) {
      const shared = folders.get(id) ?? names;
      const differs = shared.findIndex((name, at) => name !== names[at]);
      folders.set(id, differs < 0 ? shared : shared.slice(0, differs));
    }
  }
  return folders;
}

export function Segments({ segments, files, chosen, urlOf }: Props): ReactElement {
  const folders = useMemo(() => foldersOf(files), [files]);
  if (segments.length === 0) {
    return (
      <Empty icon={StackIcon} title="No plan yet">
        A plan divides the source into segments that each fit an agent's context window.
      </Empty>
    );
  }
  return (
    <Virtuoso
      className="grow"
      data={segments}
      increaseViewportBy={200}
      itemContent={(_, { id, kind, status, tokens, coverage, stale, summary }) => (
        <div className="segment" data-chosen={id === chosen}>
          <div className="row">
            <StatusIcon task={{ status: LOOKS[status] }} label={status} />
            <Link
              className="covers"
              href={urlOf(id === chosen ? "" : id)}
              replace
              aria-current={id === chosen || undefined}
            >
              {id}
            </Link>
            <span className="grow clip muted small">
              {kind === "read" ? folders.get(id)?.join("/") || "Several repositories" : "Sums up the others"}
            </span>
            {stale > 0 && <Badge tone="warning">Stale</Badge>}
            {status !== "closed" && coverage.covered > 0 && (
              <Badge tone="accent">{percent(coverage.covered, coverage.chunks)}</Badge>
            )}
            <span className="figure">{compact(tokens)}</span>
          </div>
          {summary && <Prose text={summary} />}
        </div>
      )}
    />
  );
}
