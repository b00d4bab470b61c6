// The extensions of assets. Linguist's languages are named one by one, since loading them all would slow each update.

import fontMetrics from "linguist-languages/data/Adobe_20_Font_20_Metrics";
import collada from "linguist-languages/data/COLLADA";
import conll from "linguist-languages/data/CoNLL-U";
import csv from "linguist-languages/data/CSV";
import eagle from "linguist-languages/data/Eagle";
import figlet from "linguist-languages/data/FIGlet_20_Font";
import gerber from "linguist-languages/data/Gerber_20_Image";
import gettext from "linguist-languages/data/Gettext_20_Catalog";
import bitmapFont from "linguist-languages/data/Glyph_20_Bitmap_20_Distribution_20_Format";
import ifc from "linguist-languages/data/IFC";
import jest from "linguist-languages/data/Jest_20_Snapshot";
import board from "linguist-languages/data/KiCad_20_Layout";
import schematic from "linguist-languages/data/KiCad_20_Schematic";
import objDump from "linguist-languages/data/ObjDump";
import postScript from "linguist-languages/data/PostScript";
import richText from "linguist-languages/data/Rich_20_Text_20_Format";
import splineFont from "linguist-languages/data/Spline_20_Font_20_Database";
import step from "linguist-languages/data/STEP";
import stl from "linguist-languages/data/STL";
import svg from "linguist-languages/data/SVG";
import tsv from "linguist-languages/data/TSV";
import unity from "linguist-languages/data/Unity3D_20_Asset";
import material from "linguist-languages/data/Wavefront_20_Material";
import mesh from "linguist-languages/data/Wavefront_20_Object";
import captions from "linguist-languages/data/WebVTT";
import bitMap from "linguist-languages/data/X_20_BitMap";
import pixMap from "linguist-languages/data/X_20_PixMap";

export type AssetKind = "drawing" | "font" | "data dump" | "snapshot" | "source map" | "translation" | "asset";

/** Linguist's languages, and then the extensions that it does not list. */
const FORMATS: ReadonlyArray<[AssetKind, Array<{ extensions: readonly string[] }>, string]> = [
  [
    "drawing",
    [svg, postScript, bitMap, pixMap],
    ".ai .drawio .dio .excalidraw .tldr .graffle .fig .dxf .pbm .pgm .ppm",
  ],
  ["font", [fontMetrics, figlet, bitmapFont, splineFont], ".pfa .glif .glyphs .ttx .fnt"],
  ["snapshot", [jest], ".ambr .snapshot .golden .storyshot"],
  ["translation", [gettext], ".xlf .xliff"],
  [
    "asset",
    [collada, ifc, step, stl, material, mesh, unity, eagle, gerber, board, schematic, richText, captions],
    ".pdf .gltf .ply .fbx .gcode .srt",
  ],
  [
    "data dump",
    [csv, tsv, conll, objDump],
    ".jsonl .ndjson .geojson .topojson .gpx .kml .osm .har .sarif .log .mbox .arff .fasta .hex",
  ],
];

/** Code has these too, as Solidity has Gerber's .sol. */
const AMBIGUOUS = ".cmp .gml .gts .ncl .pm .sch .sol .wlt".split(" ");

export const ASSET_EXTENSIONS: ReadonlyMap<string, AssetKind> = new Map(
  FORMATS.flatMap(([kind, languages, more]) =>
    [...languages.flatMap(({ extensions }) => extensions), ...more.split(" ")]
      .filter((extension) => !AMBIGUOUS.includes(extension))
      .map((extension) => [extension, kind] as const),
  ),
);
