// Tells text that is an asset or a heap of data from text that is worth reading.
import { posix } from "node:path";
import * as linguist from "linguist-languages";

export type AssetKind = "drawing" | "font" | "data dump" | "snapshot" | "source map" | "translation" | "asset";

type LanguageName = keyof typeof linguist;

interface Language {
  type: string;
  extensions?: readonly string[];
}

/** Linguist's languages, and then the extensions that it does not list. */
const FORMATS: ReadonlyArray<[AssetKind, LanguageName[], string]> = [
  [
    "drawing",
    ["SVG", "PostScript", "X BitMap", "X PixMap"],
    ".ai .drawio .dio .excalidraw .tldr .graffle .fig .dxf .pbm .pgm .ppm",
  ],
  [
    "font",
    ["Adobe Font Metrics", "FIGlet Font", "Glyph Bitmap Distribution Format", "Spline Font Database"],
    ".pfa .glif .glyphs .ttx .fnt",
  ],
  ["snapshot", ["Jest Snapshot"], ".ambr .snapshot .golden .storyshot"],
  ["translation", ["Gettext Catalog"], ".xlf .xliff"],
  [
    "asset",
    [
      ...(["COLLADA", "IFC", "STEP", "STL", "Wavefront Material", "Wavefront Object", "Unity3D Asset"] as const),
      ...(["Altium Designer", "Eagle", "Gerber Image", "KiCad Layout", "KiCad Schematic"] as const),
      ...(["Rich Text Format", "WebVTT"] as const),
    ],
    ".pdf .gltf .ply .fbx .gcode .srt",
  ],
  [
    "data dump",
    ["CSV", "TSV", "CoNLL-U", "GEDCOM", "ObjDump", "IRC log", "E-mail"],
    ".jsonl .ndjson .geojson .topojson .gpx .kml .osm .har .sarif .log .arff .fasta .hex",
  ],
];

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

let extensions: { assets: Map<string, AssetKind>; code: Set<string> } | undefined;

/** An extension that code uses too, as Solidity does Gerber's .sol, says nothing. */
function knownExtensions(): NonNullable<typeof extensions> {
  if (extensions) return extensions;
  const languages: Record<LanguageName, Language> = linguist;
  const of = (language: Language): string[] => language.extensions?.map((each) => each.toLowerCase()) ?? [];
  const code = new Set(Object.values(languages).flatMap((each) => (each.type === "programming" ? of(each) : [])));
  const listed = FORMATS.flatMap(([kind, names]) =>
    names.flatMap((name) => of(languages[name]).flatMap((each) => (code.has(each) ? [] : [[each, kind] as const]))),
  );
  const added = FORMATS.flatMap(([kind, , more]) => more.split(" ").map((each) => [each, kind] as const));
  extensions = { assets: new Map([...listed, ...added]), code };
  return extensions;
}

export function assetKind(path: string, text: string, isAmongTests: boolean): AssetKind | undefined {
  const { assets, code } = knownExtensions();
  const extension = posix.extname(path).toLowerCase();
  const named = assets.get(extension);
  if (named) return named === "data dump" && text.length <= SHORT_TABLE ? undefined : named;
  if (SNAPSHOT.test(path) || (isAmongTests && SNAPSHOT_AMONG_TESTS.test(path))) return "snapshot";
  // A linker's version script and nginx's tables end in .map too.
  if (extension === ".map" && (/\.(?:[cm]?[jt]s|css)\.map$/i.test(path) || text.includes('"mappings"')))
    return "source map";
  if (PRINTED_PAGE.test(text)) return "asset";
  if (text.length <= LONG_LIST) return undefined;
  if (extension === ".sql") return isMostly(text, SQL_ROWS) ? "data dump" : undefined;
  return !code.has(extension) && isData(extension, text) ? "data dump" : undefined;
}

function isData(extension: string, text: string): boolean {
  const head = text.slice(0, HEAD_LENGTH);
  if (extension === ".yml" || extension === ".yaml") return RECORDING.test(head);
  if (extension !== ".json" && extension !== ".xml") return isMostly(text, NUMBERS_OR_CODES);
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
