// Finds the values in files of settings. It goes by shape, not by one format's grammar, since a file that is malformed
// must be masked all the same. In doubt it takes too much.
import type { Span } from "../secrets.ts";

const VARIABLE = /[ \t]*(?:export[ \t]+)?["']?([A-Za-z_][\w.-]{0,99})["']?[ \t]*(?:=(?!=)|:(?=[ \t]))[ \t]*/y;
/** The last line of some base64 also ends in "=". */
const CONVENTIONAL_NAME = /_|^[A-Z\d]+$|^[a-z.-]+$/;
const SETTING = /(?<![\w.-])([\w.-]{1,100})["']?[ \t]{0,80}[=:][ \t]*/g;
const HEREDOC = /<<[-~]?["']?(\w+)/y;
const QUOTES = ['"""', "'''", '"', "'", "`"];

/** For a file of NAME=value lines: all but the names. Comments go too, since old values are kept in them. */
export function allButNames(text: string): Span[] {
  const spans: Span[] = [];
  for (let at = 0; at < text.length; ) {
    const [label = "", name = ""] = matchAt(VARIABLE, text, at) ?? [];
    const hasValue = at + label.length < lineEnd(text, at);
    const start = hasValue || CONVENTIONAL_NAME.test(name) ? at + label.length : at;
    const end = lineEnd(text, start > at ? (quotedEnd(text, start) ?? start) : start);
    if (/\S/.test(text.slice(start, end))) spans.push([start, end]);
    at = end + 1;
  }
  return spans;
}

/** The values whose names match, with all that is nested in them. For JSON, YAML, TOML, INI and HCL. */
export function valuesNamed(text: string, names: RegExp): Span[] {
  const spans: Span[] = [];
  SETTING.lastIndex = 0;
  for (let match = SETTING.exec(text); match; match = SETTING.exec(text)) {
    if (!names.test(match[1] as string)) continue;
    const start = SETTING.lastIndex;
    const end = valueEnd(text, start);
    const first = text.slice(start, end).search(/\S/);
    if (first >= 0) spans.push([start + first, end]);
    SETTING.lastIndex = end;
  }
  return spans;
}

function valueEnd(text: string, start: number): number {
  const closed = quotedEnd(text, start) ?? bracketedEnd(text, start) ?? heredocEnd(text, start);
  if (closed === undefined) return blockEnd(text, start);
  return matchAt(/[ \t]*[,}\]]/y, text, closed) ? closed : lineEnd(text, closed);
}

function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

function lineEnd(text: string, from: number): number {
  return from + (matchAt(/[^\r\n]*/y, text, from)?.[0].length ?? 0);
}

/** A quote that is never closed runs to the end of the text. */
function quotedEnd(text: string, start: number): number | undefined {
  const quote = QUOTES.find((each) => text.startsWith(each, start));
  if (!quote) return undefined;
  for (let at = start + quote.length; at < text.length; at++) {
    // A quote is escaped by a backslash, or in YAML by another.
    if (text[at] === "\\" || (quote === "'" && text.startsWith("''", at))) at++;
    else if (text.startsWith(quote, at)) return at + quote.length;
  }
  return text.length;
}

function bracketedEnd(text: string, start: number): number | undefined {
  if (text[start] !== "{" && text[start] !== "[") return undefined;
  let depth = 0;
  for (let at = start; at < text.length; at = quotedEnd(text, at) ?? at + 1) {
    if (text[at] === "{" || text[at] === "[") depth++;
    else if ((text[at] === "}" || text[at] === "]") && --depth === 0) return at + 1;
  }
  return text.length;
}

function heredocEnd(text: string, start: number): number | undefined {
  const word = matchAt(HEREDOC, text, start)?.[1];
  if (!word) return undefined;
  const closing = new RegExp(`^[ \\t]*${word}[ \\t]*$`, "gm");
  closing.lastIndex = start;
  return closing.test(text) ? closing.lastIndex : text.length;
}

/** The rest of the line, and the lines below it that are indented further, are its list, or follow a backslash. */
function blockEnd(text: string, start: number): number {
  let lineStart = start;
  while (lineStart > 0 && !"\r\n".includes(text[lineStart - 1] as string)) lineStart--;
  const indent = matchAt(/[ \t-]*/y, text, lineStart)?.[0].length ?? 0;
  let end = lineEnd(text, start);
  for (let at = end + 1; at < text.length; at = lineEnd(text, at) + 1) {
    const line = text.slice(at, lineEnd(text, at));
    const depth = line.search(/\S/);
    if (depth < 0 || line[depth] === "#") continue;
    const isContinued = text[end - 1] === "\\";
    if (!isContinued && (depth < indent || (depth === indent && !line.startsWith("- ", depth)))) break;
    end = at + line.length;
  }
  return end;
}
