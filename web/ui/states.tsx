// What a view shows when it has no data: none yet, none at all, or an error.
import "./feedback.css";
import { AlertIcon, CheckCircleIcon, type Icon, InfoIcon, QuestionIcon, StopIcon } from "@primer/octicons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import { failureOf } from "../api/client.ts";
import type { Failure } from "../api/types.ts";
import { Button } from "./button.tsx";
import type { Tone } from "./marks.tsx";

interface EmptyProps {
  icon: Icon;
  title: string;
  children?: ReactNode;
  actions?: ReactNode;
}

export function Empty({ icon: Glyph, title, children, actions }: EmptyProps): ReactElement {
  return (
    <div className="empty">
      <Glyph size={20} />
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {actions && <div className="row wrap">{actions}</div>}
    </div>
  );
}

export function Loading({ children }: { children?: ReactNode }): ReactElement {
  return (
    <div className="loading" role="status" aria-label="Loading">
      {children}
      {[38, 64, 52, 70, 44].map((width) => (
        <span key={width} style={{ width: `${width}%` }} />
      ))}
    </div>
  );
}

const NOTICE_ICONS: Partial<Record<Tone, Icon>> = { success: CheckCircleIcon, warning: AlertIcon, danger: StopIcon };

interface NoticeProps {
  tone: Tone;
  icon?: Icon;
  children: ReactNode;
  aside?: ReactNode;
}

export function Notice({
  tone,
  icon: Glyph = NOTICE_ICONS[tone] ?? InfoIcon,
  children,
  aside,
}: NoticeProps): ReactElement {
  return (
    <div className="notice" data-tone={tone} role={tone === "danger" ? "alert" : undefined}>
      <Glyph />
      <div className="grow stack tight">{children}</div>
      {aside}
    </div>
  );
}

/**
 * A message of the server's, in its own case, since the first word may be a name or a command. Its later lines are a
 * program's output, and its hint often holds a command.
 */
export function Problem({ message, hint }: Pick<Failure, "message"> & Partial<Failure>): ReactElement {
  const [first = "", ...output] = message.split("\n");
  return (
    <>
      <p>{first}</p>
      {output.length > 0 && <pre className="output">{output.join("\n")}</pre>}
      {hint && <Hint text={hint} />}
    </>
  );
}

/** One line of a report, where a notice for each would be too loud. */
export function ReportLine({ tone, ...problem }: ComponentProps<typeof Problem> & { tone: Tone }): ReactElement {
  const Glyph = NOTICE_ICONS[tone] ?? InfoIcon;
  return (
    <div className="remark" data-tone={tone}>
      <Glyph className="toned" />
      <div className="grow stack tight">
        <Problem {...problem} />
      </div>
    </div>
  );
}

function Hint({ text }: { text: string }): ReactElement {
  const parts = text.split(/(\bauwai .+?)(?=[,;]| \(|$)/);
  return (
    <p className="muted small">
      {parts.map((part, at) => (at % 2 === 1 ? <code key={String(at)}>{part}</code> : part))}
    </p>
  );
}

export function FailureNotice({ error }: { error: unknown }): ReactElement {
  const { message, hint } = failureOf(error);
  return (
    <Notice tone="danger">
      <Problem message={message} hint={hint} />
    </Notice>
  );
}

export function Failed({ error, retry }: { error: unknown; retry(): void }): ReactElement {
  const { code, message, hint } = failureOf(error);
  const Glyph = code === "not_found" ? QuestionIcon : AlertIcon;
  return (
    <div className="empty" role="alert">
      <Glyph size={20} />
      <h2>{message}</h2>
      <Hint text={hint} />
      <div className="row">
        <Button onClick={retry}>Try again</Button>
      </div>
    </div>
  );
}

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  children(data: T): ReactNode;
}

/** What was loaded stays in view while the server is away, but not once the thing itself is gone. */
export function Loaded<T>({ query, children }: LoadedProps<T>): ReactNode {
  const { data, error, refetch } = query;
  if (error && (data === undefined || failureOf(error).code !== "failed")) {
    return <Failed error={error} retry={() => void refetch()} />;
  }
  return data === undefined ? <Loading /> : children(data);
}
