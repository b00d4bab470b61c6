import fc from "fast-check";
import { expect, test } from "vitest";
import { cutFile, MAX_CHUNK_BYTES } from "../../../src/reading/index/chunker.ts";
import { awkwardText, functions } from "../../support/reading.ts";

function expectPartition(text: string) {
  const cuts = cutFile("a.txt", text);
  const pieces = cuts.map(({ start, end }) => text.slice(start, end));
  expect(pieces.join("") === text).toBe(true);
  expect(new Set(cuts.map(({ id }) => id)).size).toBe(cuts.length);
  let line = 1;
  pieces.forEach((piece, index) => {
    const fits = piece !== "" && Buffer.byteLength(piece) <= MAX_CHUNK_BYTES;
    const splitsCharacter = !piece.isWellFormed() || (piece.endsWith("\r") && pieces[index + 1]?.startsWith("\n"));
    const endLine = line + piece.replace(/\n$/, "").split("\n").length - 1;
    expect([fits, Boolean(splitsCharacter), cuts[index].startLine, cuts[index].endLine]).toEqual([
      true,
      false,
      line,
      endLine,
    ]);
    line += piece.split("\n").length - 1;
  });
}

test("chunks join back to the exact file, with true line numbers and whole characters", () => {
  fc.assert(fc.property(awkwardText(900), expectPartition), { numRuns: 150 });
});

test.each([
  ["one 2 MB line", () => "😀é".repeat(350_000)],
  ["a long run of one character", () => "a".repeat(2_000_000)],
  ["a million equal lines", () => "x\n".repeat(1_000_000)],
  ["nothing but line ends", () => "\r\n".repeat(500_000)],
  ["5 MB of source", () => functions(23_000)],
])("%s is cut like any other text", (_, text) => expectPartition(text()));

test("cuts fall between definitions, ahead of their comments", () => {
  const text = functions(300);
  const cuts = cutFile("a.js", text);
  expect(cuts.length).toBeGreaterThan(10);
  for (const { start } of cuts) expect(text.slice(start, start + 13)).toBe("/** Works out");
});

test("an id comes from the path and the content, so it survives edits elsewhere in the file", () => {
  const text = functions(300);
  const before = new Set(cutFile("a.js", text).map(({ id }) => id));
  expect(cutFile("b.js", text).filter(({ id }) => before.has(id))).toEqual([]);

  const edits = fc.tuple(fc.nat(299), fc.integer({ min: 1, max: 20 }));
  const property = fc.property(edits, ([index, lines]) => {
    const edited = text.replace(`step${index}(input) {\n`, `$&${"  log(input, 'a new line');\n".repeat(lines)}`);
    const changed = cutFile("a.js", edited).filter(({ id }) => !before.has(id)).length;
    return changed >= 1 && changed <= 3;
  });
  fc.assert(property, { numRuns: 150 });
});

test("cuts and ids stay as released, because stored coverage is keyed by them", () => {
  const cuts = cutFile("src/a.js", `${functions(60)}${"long ".repeat(1300)}`);
  expect(cuts.map(({ id, endLine }) => `${id} ${endLine}`).join(", ")).toMatchInlineSnapshot(
    `"029d3c83dd9ba8 200, 63e14f568ba9c7 320, 89f9d0e62e4020 490, 2cb8ba5dafc6a2 580, fd3b62a408dbfd 590, f2289d9e78a33f 599, 6fe2921496ddad 600, d1e0f682e42142 600, 69f2a860ca2f3d 600, 399c2af56d1408 600"`,
  );
});

test("editing a signature moves no cut", () => {
  const text = functions(300);
  const starts = (source: string) => cutFile("a.js", source).map(({ startLine }) => startLine);
  expect(starts(text.replaceAll("(input)", "(value)"))).toEqual(starts(text));
});
