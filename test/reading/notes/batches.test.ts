import { truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { Sandbox } from "../../support/sandbox.ts";

const ENTRIES = [
  { title: "Tokens never expire", content: "Één\ntwo", category: "security", tags: ["auth"], refs: ["api:a.js:2-3"] },
  { title: "No tests" },
];
const CLEAN = `${ENTRIES.map((entry) => JSON.stringify(entry)).join("\n")}\n`;

async function workspace() {
  const box = new Sandbox();
  await box.workspace({ api: { "a.js": "1\n2\n3\n" } });
  const record = (content: string | Uint8Array, verb = "record") =>
    box.call(`workspace.${verb}`, { batch: box.write("batch.jsonl", content) });
  return { box, record };
}

test("a batch is recorded once, however it was saved", async () => {
  const { box, record } = await workspace();
  expect(await record(CLEAN)).toMatchObject({ added: 2, ids: ["F1", "F2"] });
  expect((await box.call("finding.list", {})).findings).toMatchObject([
    { ...ENTRIES[0], id: "F1", stale: false, refs: [{ repo: "api", path: "a.js", startLine: 2, endLine: 3 }] },
    { id: "F2", title: "No tests", content: "", category: null, tags: [] },
  ]);

  const variants = {
    "again as it was": CLEAN,
    "byte order mark and CRLF": `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
    "blank lines and no final newline": `\n  \n${CLEAN.replace("\n", "\n\n").trimEnd()}`,
    "UTF-16": Buffer.from(`\uFEFF${CLEAN}`, "utf16le"),
    "a Markdown fence": `\`\`\`json\n${CLEAN}\`\`\`\n`,
    "an array": JSON.stringify(ENTRIES, null, 2),
    "another letter case": CLEAN.replaceAll('"title"', '"Title"')
      .replace("security", "Security")
      .replace("auth", "AUTH"),
    "nulls, and single values without brackets": CLEAN.replace('["auth"]', '"auth"').replace(
      'tests"',
      'tests","refs":null',
    ),
  };
  for (const [name, saved] of Object.entries(variants))
    expect(await record(saved), name).toMatchObject({ added: 0, ids: ["F1", "F2"] });
  expect(await box.json(["workspace", "record", "--batch", "-"], { input: CLEAN })).toMatchObject({ added: 0 });
});

test.each([
  ["{not json", "not valid JSON"],
  ['{"content": "no title"}', '"title" is required'],
  ['{"titel": "typo"}', 'unknown field "titel"'],
  ['{"title": "a", "Title": "b"}', '"title" is given twice'],
  ['{"title": 7}', '"title" must be a string'],
  ['{"title": "a\\u0000b"}', "NUL"],
  [JSON.stringify({ title: "x".repeat(1001) }), "longer than 1,000 characters"],
  ["42", "must be an object"],
  ['{"title": "a", "refs": ["api:nope.js"]}', 'no chunk or file "nope.js"'],
  ['{"title": "a", "refs": ["nope:a.js"]}', 'no repository named "nope"'],
  ['{"title": "a", "refs": ["api:a.js:9-12"]}', "not a range"],
  ['{"title": "a", "supersedes": "F9"}', 'no finding "F9"'],
])("the line %.40s is refused by its number, and nothing is recorded", async (line, problem) => {
  const { box } = await workspace();
  const { code, message } = await box.refusal("workspace.record", {
    batch: box.write("batch.jsonl", `${CLEAN}\n${line}\n`),
  });
  expect(code).not.toBe("usage");
  expect(message).toContain("batch.jsonl, line 4: ");
  expect(message).toContain(problem);
  expect((await box.call("finding.list", {})).findings).toEqual([]);
});

test("a batch past the size limit is refused", async () => {
  const { box } = await workspace();
  const batch = box.write("huge.jsonl", CLEAN);
  truncateSync(batch, 8 * 2 ** 30);
  expect((await box.refusal("workspace.record", { batch })).message).toContain("64 MiB");
});

test("a decision that is superseded or resolved never looks current", async () => {
  const { box, record } = await workspace();
  const batch =
    '{"title": "Use HS256", "rationale": "Simple"}\n{"title": "Use RS256", "supersedes": "d1", "alternatives": ["EdDSA"]}\n{"title": "Log all"}';
  await record(batch, "decide");
  expect((await record(batch, "decide")).added).toBe(0);
  await box.call("decision.resolve", { id: "D3", notes: "Too loud" });

  expect((await box.call("decision.list", {})).decisions).toMatchObject([
    { id: "D2", supersedes: "D1", alternatives: ["EdDSA"] },
  ]);
  expect((await box.cli(["decision", "list", "demo", "--all"])).stdout).toMatch(
    /D1 \[superseded by D2\] Use HS256.*D3 \[resolved\]/s,
  );
  expect((await box.call("workspace.brief", {})).text).not.toMatch(/HS256|Log all/);
  await expect(record('{"title": "Use none", "supersedes": "D1"}', "decide")).rejects.toThrow("D1 is superseded by D2");
});

test("a category matches as a tag, across repositories", async () => {
  const box = new Sandbox();
  await box.workspace({ api: undefined, web: undefined });
  await box.json(["finding", "post", "demo", "By category", "--category", "Auth", "--ref", "api:README.md"]);
  await box.json(["finding", "post", "By tag", "--tags", "ui,auth", "--ref", "web:README.md"]);
  await box.call("finding.post", { title: "Neither", tags: ["ui"] });
  const titles = async (...tag: string[]) =>
    (await box.call("finding.list", { tag })).findings.map(({ title }) => title);
  expect([await titles("AUTH"), await titles("auth", "ui")]).toEqual([["By category", "By tag"], ["By tag"]]);
});
