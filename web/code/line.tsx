import "./code.css";
import type { ReactElement } from "react";
import { whole } from "../ui/format.ts";
import type { Token } from "./colours.ts";

const MAX_SHOWN = 5000;

export function CodeText({ text, tokens }: { text: string; tokens: readonly Token[] | undefined }): ReactElement {
  if (text.length > MAX_SHOWN) {
    return (
      <code className="code-text">
        {text.slice(0, MAX_SHOWN)}
        <span className="muted"> … and {whole(text.length - MAX_SHOWN)} more characters</span>
      </code>
    );
  }
  return (
    <code className="code-text">
      {tokens?.map(({ text: piece, className }, at) => (
        <span key={String(at)} className={className}>
          {piece}
        </span>
      )) ?? text}
    </code>
  );
}
