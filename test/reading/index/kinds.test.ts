import { rmSync } from "node:fs";
import * as linguist from "linguist-languages";
import { describe, expect, test } from "vitest";
import { guessKind, roleOf } from "../../../src/base/file-kinds/kinds.ts";
import { holderOf, vendoredPaths } from "../../../src/reading/index/vendoring.ts";
import { functions } from "../../support/reading.ts";
import { Sandbox } from "../../support/sandbox.ts";

const rows = (count: number, row: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => row(at)).join("\n");
const records = rows(4000, (at) => `  "key${at}": {"name": "the item ${at}"},`);

test.each([
  ["ext/logo.svg", "drawing", "<svg/>"],
  ["ext/LOGO.AI", "drawing", "%PDF-1.5"],
  ["a.eps", "drawing", "%!PS"],
  ["flow.excalidraw", "drawing", "{}"],
  ["a.bdf", "font", "STARTFONT"],
  ["a.test.js.snap", "snapshot", "exports"],
  ["__snapshots__/a.html", "snapshot", "<p>"],
  ["tests/A.verified.json", "snapshot", "{}"],
  ["a.d.ts.map", "source map", "{}"],
  ["main.map", "source map", '{"version":3,"mappings":"AAAA"}'],
  ["locale/de.po", "translation", 'msgid ""'],
  ["ship.obj", "asset", "v 1 2 3"],
  ["manual", "asset", "%PDF-1.4"],
  ["orders.csv", "data dump", rows(2000, (at) => `${at},paid`)],
  ["events.jsonl", "data dump", records],
  ["cities.json", "data dump", `{\n${records}}`],
  ["dump.sql", "data dump", rows(2000, (at) => `INSERT INTO orders VALUES (${at}, 'paid');`)],
  ["copy.sql", "data dump", `COPY orders FROM stdin;\n${rows(4000, (at) => `${at}\tpaid in full`)}`],
  ["weights.dat", "data dump", rows(4000, (at) => `0.${at} -1.5e3 22`)],
  ["login.yaml", "data dump", `interactions:\n${records}`],
  ["roles.csv", "source", "admin,all\n"],
  ["openapi.json", "source", `{"openapi": "3.1.0",\n${records}}`],
  ["pom.xml", "source", `<project>\n${records}</project>`],
  ["schema.sql", "source", rows(1000, (at) => `CREATE TABLE t${at} (\n\tid integer,\n\tname text\n);`)],
  ["guide.md", "source", rows(4000, (at) => `Step ${at} is to read on.`)],
  ["large.js", "source", functions(1000)],
  ["Token.sol", "source", "contract Token {}"],
  ["aura/Cart/Cart.cmp", "source", "<aura:component/>"],
  ["Cart.pm", "source", "package Cart;"],
  ["exports.map", "source", "{ global: *; };"],
  ["mail/user.verified.html", "source", "<p>"],
  ["src/snapshots/store.json", "source", "{}"],
])("%s is: %s", (path, kind, text) => expect(guessKind(path, text, roleOf(path))).toBe(kind));

test("no extension of a programming language is taken for an asset's, but that of a machine's tool paths", () => {
  const code = Object.values(linguist).flatMap(({ type, extensions = [] }) =>
    type === "programming" ? extensions : [],
  );
  expect(code.filter((extension) => guessKind(`a${extension}`, "a", "code") !== "source")).toEqual([".gcode"]);
});

describe("a folder named for vendors", () => {
  const OURS = "// Copyright (c) 2021-2024 The Shop Authors\n";
  const THEIRS = "/*\n * Copyright 2009 Other, Inc.\n */\n";
  const vendored = (files: Record<string, string>) =>
    vendoredPaths(
      Object.entries({ "src/app.js": OURS, ...files }).map(([path, text]) => ({ path, holder: holderOf(text) })),
    );

  test.each([
    { "src/components/vendor/List.tsx": "", "src/components/vendor/Card.tsx": OURS },
    { "app/controllers/vendor/orders.rb": "", "app/controllers/vendor/license.rb": "" },
    { "src/integrations/third-party/stripe.ts": "/** Calls their API. */" },
    { "vendor/models.py": "", "vendor/migrations/0001.py": "" },
    { "packages/vendor/package.json": "{}", "packages/vendor/LICENSE": OURS, "packages/vendor/a.js": "" },
    { "api/package.json": "{}", "api/vendor/vendor.controller.ts": "", "api/vendor/dto/create.ts": "" },
    { "vendor/router.py": "", "vendor/payouts.py": "" },
    { "external/api.go": "", "deps/graph.go": "" },
  ])("is the repository's own: %j", (files) => expect(vendored(files)).toEqual([]));

  test.each([
    { "vendor/a.js": "" },
    { "third_party/zlib/a.c": "" },
    { "tools/vendor/modules.txt": "", "tools/vendor/example.org/a/a.go": "" },
    { "src/pip/_vendor/vendor.txt": "", "src/pip/_vendor/six.py": "" },
    { "src/third_party/lz/LICENSE": "", "src/third_party/lz/src/a.c": "" },
    { "deps/lua/COPYING": THEIRS, "deps/lua/a.c": "" },
    { "src/vendor/md5.c": THEIRS, "static/vendor/slider.js": "/*! Slider v1.2.3 | MIT */" },
    { "web/node_modules/a/index.js": "" },
  ])("holds copies: %j", (files) => expect(vendored(files)).toEqual(Object.keys(files)));

  test("is judged again when the evidence beside a file changes", async () => {
    const box = new Sandbox();
    await box.workspace({ api: { "src/vendor/own.js": "a", "src/vendor/lib/a.js": "a" } });
    const skipped = async () => (await box.call("workspace.survey", {})).skipped.map(({ path }) => path);
    expect(await skipped()).toEqual([]);
    const licence = box.write("api/src/vendor/lib/LICENSE", THEIRS);
    expect(await skipped()).toEqual(["src/vendor/lib/LICENSE", "src/vendor/lib/a.js"]);
    rmSync(licence);
    expect(await skipped()).toEqual([]);
  });
});

test("an asset is left out of a plan with its reason, and comes back when it is asked for", async () => {
  const box = new Sandbox();
  await box.workspace({ api: { "art/logo.svg": "<svg>crest</svg>", "art/a.bdf": "STARTFONT", "art/draw.js": "a" } });
  const skipped = async (flags = {}) =>
    (await box.call("workspace.survey", flags)).skipped.map(({ path, reason }) => `${path}: ${reason}`);
  const both = ["art/a.bdf: font", "art/logo.svg: drawing"];
  expect(await skipped()).toEqual(both);
  expect(await skipped({ include: ["art"] })).toEqual(both);
  expect(await skipped({ include: ["art/**"] })).toEqual(both);
  expect(await skipped({ include: ["art", "*.svg"] })).toEqual(["art/a.bdf: font"]);
  expect(await skipped({ allFiles: true })).toEqual([]);
  expect((await box.call("workspace.read", { refs: ["api:art/logo.svg"] })).chunks[0].text).toBe("<svg>crest</svg>");
  expect((await box.call("workspace.search", { query: "crest" })).hits).toMatchObject([{ path: "art/logo.svg" }]);
  box.write("api/.gitattributes", "*.svg -linguist-generated\n");
  expect(await skipped()).toEqual(["art/a.bdf: font"]);
});
