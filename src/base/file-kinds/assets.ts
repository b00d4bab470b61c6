// Tells text that is an asset or a heap of data from text that is worth reading.
import { posix } from "node:path";
import { ASSET_EXTENSIONS, type AssetKind } from "./asset-formats.ts";

/** A table this short is settings, or an example of a format. */
const SHORT_TABLE = 6000;
/** People seldom write a longer list of records, */
const LONG_LIST = 32_000;
/** or longer JSON or XML, unless it describes an interface or a build. */
const LONG_DOCUMENT = 100_000;
const DESCRIPTION =
  /"(?:\$schema|openapi|swagger|asyncapi|dependencies|contributes|AWSTemplateFormatVersion)"\s*:|<(?:\w+:)?(?:project|schema|definitions|beans|mapper|databaseChangeLog|book|article|chapter)\b/i;
const HEAD_LENGTH = 4000;

const PRINTED_PAGE = /^(?:%PDF-|%!PS|\{\\rtf)/;
const SNAPSHOT = /(?:^|\/)(?:__snapshots__|tap-snapshots)\/|\.snap\.\w+$|\.(?:verified|approved|received)\.txt$/;
const SNAPSHOT_AMONG_TESTS =
  /\.(?:verified|approved|received|golden)\.\w+$|[/_-]snapshots\/[^/]+\.(?:txt|json|html|ya?ml)$/;
const RECORDING = /^(?:http_)?interactions:/m;

/** The rows of an SQL dump; lines of nothing but numbers; base64 and hex. */
const SQL_ROWS = /^(?:INSERT INTO .*|[ \t]{0,8}\(.*\)[,;]|[^\s].{0,200}\t.*)$|\),\(.*/gim;
const NUMBERS_OR_CODES = /^[\d \t.,;:eE+-]+$|[A-Za-z\d+/=]{60,}/gm;
const SAMPLES = 8;
const SAMPLE_LENGTH = 2000;

export function assetKind(path: string, text: string, isAmongTests: boolean): AssetKind | undefined {
  const extension = posix.extname(path).toLowerCase();
  const named = ASSET_EXTENSIONS.get(extension);
  if (named) return named === "data dump" && text.length <= SHORT_TABLE ? undefined : named;
  if (SNAPSHOT.test(path) || (isAmongTests && SNAPSHOT_AMONG_TESTS.test(path))) return "snapshot";
  // A linker's version script and nginx's tables end in .map too.
  if (extension === ".map" && (/\.(?:[cm]?[jt]s|css)\.map$/i.test(path) || text.includes('"mappings"')))
    return "source map";
  if (PRINTED_PAGE.test(text)) return "asset";
  return text.length > LONG_LIST && isData(extension, text) ? "data dump" : undefined;
}

function isData(extension: string, text: string): boolean {
  const head = text.slice(0, HEAD_LENGTH);
  if (extension === ".yml" || extension === ".yaml") return RECORDING.test(head);
  if (/^\.(?:p?sql|dump)$/.test(extension)) return isMostly(text, SQL_ROWS);
  if (/^\.(?:dat|data|in|out|raw|b64|pem|crt)$/.test(extension)) return isMostly(text, NUMBERS_OR_CODES);
  if (extension !== ".json" && extension !== ".xml") return false;
  return /^\s*\[/.test(head) || (text.length > LONG_DOCUMENT && !DESCRIPTION.test(head));
}

/** By samples from all over the text, so that a long one costs no more. */
function isMostly(text: string, pattern: RegExp): boolean {
  let matched = 0;
  for (let sample = 0; sample < SAMPLES; sample++) {
    const start = Math.floor((text.length * sample) / SAMPLES);
    for (const [match] of text.slice(start, start + SAMPLE_LENGTH).matchAll(pattern)) matched += match.length;
  }
  return matched > (SAMPLES * SAMPLE_LENGTH * 2) / 3;
}
