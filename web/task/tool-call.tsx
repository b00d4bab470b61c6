import "../code/code.css";
import {
  ChevronDownIcon,
  ChevronRightIcon,
  FileIcon,
  FileMovedIcon,
  GlobeIcon,
  type Icon,
  LightBulbIcon,
  PencilIcon,
  SearchIcon,
  TerminalIcon,
  ToolsIcon,
  TrashIcon,
} from "@primer/octicons-react";
import type { ReactElement } from "react";
import type { TranscriptEvent } from "../api/types.ts";
import { Spinner } from "../ui/button.tsx";
import { Badge } from "../ui/marks.tsx";

type Call = Extract<TranscriptEvent, { type: "tool" }>;

export interface CallState {
  /** The task's worktrees. Paths inside them are shown from there. */
  folders: readonly string[];
  isRunning: boolean;
  /** The user has opened it, or closed one that opens by itself. */
  isToggled: boolean;
  onToggle(): void;
}

const ICONS = new Map<string, Icon>(
  Object.entries({
    read: FileIcon,
    edit: PencilIcon,
    delete: TrashIcon,
    move: FileMovedIcon,
    search: SearchIcon,
    execute: TerminalIcon,
    think: LightBulbIcon,
    fetch: GlobeIcon,
  }),
);

function shortened(text: string, folders: readonly string[]): string {
  return folders.reduce(
    (rest, folder) => rest.replaceAll(`${folder}/`, folders.length > 1 ? `${folder.split("/").at(-1)}/` : ""),
    text,
  );
}

export function ToolCall({ call, folders, isRunning, isToggled, onToggle }: { call: Call } & CallState): ReactElement {
  const { kind, status, output, input, paths } = call;
  const Glyph = ICONS.get(kind) ?? ToolsIcon;
  const title = shortened(call.title, folders);
  const places = paths.map((path) => shortened(path, folders)).filter((path) => !title.includes(path));
  const isOpen = isToggled !== (status === "failed" || (kind === "edit" && input.startsWith("@@ ")));
  const Chevron = isOpen ? ChevronDownIcon : ChevronRightIcon;
  return (
    <div className="call" data-open={isOpen}>
      <button type="button" className="row" aria-expanded={isOpen} onClick={onToggle}>
        {isRunning ? <Spinner /> : <Glyph className="muted" />}
        <span className="clip">{title}</span>
        <span className="grow clip muted mono">{places.join(", ")}</span>
        {status === "failed" && <Badge tone="danger">Failed</Badge>}
        <Chevron size={12} className="muted" />
      </button>
      {isOpen && input && <ToolInput kind={kind} input={shortened(input, folders)} />}
      {isOpen && output && <pre className="call-output">{output.trimEnd()}</pre>}
    </div>
  );
}

/** A command line, an edit as a diff, or the arguments. */
export function ToolInput({ kind, input }: Pick<Call, "kind" | "input">): ReactElement {
  if (!input.startsWith("@@ ")) return <pre className="call-input">{kind === "execute" ? `$ ${input}` : input}</pre>;
  return (
    <pre className="call-input edit">
      {input.split("\n").map((line, at) => (
        <span key={String(at)} className={line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "muted"}>
          {line}
        </span>
      ))}
    </pre>
  );
}
