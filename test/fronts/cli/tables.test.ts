import { expect, test } from "vitest";
import { atWidth, fields, table } from "../../../src/fronts/text/layout.ts";
import { clip } from "../../../src/fronts/text/width.ts";

test("columns line up past wide characters, joined emoji and combining marks", () => {
  const names = ["認証-1", "👩‍💻-2", "cafe\u0301-3", "plain-44"];
  expect(table(names.map((name) => [name, "x"])).split("\n")).toEqual([
    "認証-1    x",
    "👩‍💻-2      x",
    "cafe\u0301-3    x",
    "plain-44  x",
  ]);
});

test("at a width, the last column wraps under itself and keeps the tree's lines", () => {
  const rows = [
    ["a-1", "├── Expire the session tokens after thirty minutes"],
    ["a-2", `└── ${"漢".repeat(16)}`],
  ];
  expect(atWidth(37, () => table(rows)).split("\n")).toEqual([
    "a-1  ├── Expire the session tokens",
    "     │   after thirty minutes",
    `a-2  └── ${"漢".repeat(13)}`,
    `         ${"漢".repeat(3)}`,
  ]);
  expect(table(rows).split("\n")).toHaveLength(2);
});

test("with too little room beside the other columns, the last goes below them", () => {
  const row = ["authentication-12", "paused for review", "Expire the session tokens"];
  expect(atWidth(44, () => table([row]))).toBe("authentication-12  paused for review\n    Expire the session tokens");
});

test("commands and paths are never broken, and a quotation keeps its mark", () => {
  const values = { Next: `auwai task start a-1 --notes "${"x ".repeat(20)}"`, Path: `/${"folder/".repeat(9)}` };
  expect(atWidth(40, () => fields(values))).toBe(fields(values));
  expect(atWidth(34, () => fields({ Text: "> one two three four five six seven" }))).toBe(
    "Text  > one two three four five\n      > six seven",
  );
});

test("a line is clipped by columns, not by characters", () => {
  expect([clip("漢字漢字", 8), clip("漢字漢字", 6), clip("one two three", 6)]).toEqual(["漢字漢字", "漢字…", "one t…"]);
});
