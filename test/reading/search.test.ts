import { describe, expect, test } from "vitest";
import { termsOf } from "../../src/repo/terms.ts";
import { functions, referenceTokens } from "../support/reading.ts";
import { Sandbox } from "../support/sandbox.ts";

test.each([
  ["getSessionToken", "get session token getsession sessiontoken getsessiontoken"],
  ["__HTTPServer_v2", "http server v 2 httpserver serverv v2 httpserverv2"],
  ["a.b ÉCOLE", "a b école"],
  ["認証をfix", "認 証 を 認証 証を fix"],
  [`${"a".repeat(101)} _`, ""],
])("the terms of %s", (text, terms) => expect(termsOf(text).join(" ")).toBe(terms));

describe("search", () => {
  test("finds words inside identifiers and sentences, and takes any query as literal text", async () => {
    const box = new Sandbox();
    await box.workspace({
      api: {
        "auth.ts": "// Auth\nexport function getSessionToken() {}\n",
        "conn.go": "func (c *Conn) SetReadDeadline() {}\n",
      },
      web: { "ja.md": "このサーバーは認証を行います。\n", "config.js": "a.b = 1;\n" },
    });
    const first = async (query: string) => (await box.call("workspace.search", { query })).hits[0]?.path;
    const expected = {
      token: "auth.ts",
      "session-token": "auth.ts",
      '"session token': "auth.ts",
      "NEAR(token*) AND ^": "auth.ts",
      readdeadline: "conn.go",
      read_deadline: "conn.go",
      認証: "ja.md",
      "a.b": "config.js",
      "(*)": undefined,
    };
    for (const [query, path] of Object.entries(expected)) expect(await first(query), query).toBe(path);
    expect((await box.call("workspace.search", { query: "session token" })).hits).toEqual([
      {
        id: expect.stringMatching(/^api:/),
        repo: "api",
        path: "auth.ts",
        startLine: 1,
        endLine: 2,
        line: 2,
        score: expect.any(Number),
        snippet: "export function getSessionToken() {}",
      },
    ]);
  });

  test("scores a text alike in a small repository and a large one", async () => {
    const box = new Sandbox();
    const same = { "a.js": "rotate the signing key\n" };
    await box.workspace({ small: same, large: { ...same, "b.js": functions(200), "c.js": "a key\n" } });
    const { hits } = await box.call("workspace.search", { query: "signing key", limit: 2 });
    expect(hits.map(({ path }) => path)).toEqual(["a.js", "a.js"]);
    expect(hits[0].score).toBe(hits[1].score);
  });

  test("shows the matching part of a long line", async () => {
    const box = new Sandbox();
    await box.workspace({ api: { "a.txt": `${"filler ".repeat(200)}needle${" filler".repeat(200)}` } });
    const [{ snippet }] = (await box.call("workspace.search", { query: "needle" })).hits;
    expect(snippet).toMatch(/^….*needle.*…$/);
    expect(snippet).toHaveLength(200);
  });
});

describe("the map", () => {
  test("outlines the named repositories, with ids that can be read", async () => {
    const box = new Sandbox();
    await box.workspace({ api: { "src/a.js": functions(2) }, web: undefined });
    const { text, omitted } = await box.call("workspace.map", { repos: ["api"] });
    const [id] = /api:\w+/.exec(text);
    expect([text, omitted]).toEqual([
      `api/  1 file\n  src/  1 file\n    a.js  19 lines\n      ${id} 1-19 export function step0(input) {\n`,
      0,
    ]);
    expect((await box.call("workspace.read", { refs: [id] })).chunks[0].text).toBe(functions(2));
  });

  test("fits any budget whole, and says what it left out", async () => {
    const box = new Sandbox();
    await box.workspace({
      api: Object.fromEntries(
        Array.from({ length: 150 }, (_, index) => [`dir${index % 7}/file${index}.js`, functions(3)]),
      ),
    });
    for (const maxTokens of [40, 300, 1000, 3000]) {
      const { text, tokens, omitted } = await box.call("workspace.map", { maxTokens });
      expect(referenceTokens(text)).toBe(tokens);
      expect(tokens).toBeLessThanOrEqual(maxTokens);
      expect(tokens).toBeGreaterThan(maxTokens - 60);
      expect(text).toContain(`Left out: ${omitted} of 307 rows`);
    }
    expect((await box.refusal("workspace.map", { maxTokens: 3 })).hint).toMatch(/--max-tokens \d+/);
  });
});
