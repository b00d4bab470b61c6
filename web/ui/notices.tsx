// How news, warnings and the server's messages are shown.
import "./feedback.css";
import { AlertIcon, CheckCircleIcon, type Icon, InfoIcon, StopIcon } from "@primer/octicons-react";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import { failureOf } from "../api/client.ts";
import type { Failure } from "../api/types.ts";
import type { Tone } from "./marks.tsx";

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

export function Hint({ text }: { text: string }): ReactElement {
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
