import { expect, test } from "vitest";
import { GitHubSandbox } from "./sandbox.ts";

const url = (number: number, name = "acme/api") => `https://github.test/${name}/issues/${number}`;
const common = { state: "OPEN", stateReason: "", labels: [], milestone: null, comments: [], parent: null };
const ISSUES = [
  {
    ...{ ...common, id: "I_1_3", number: 3, url: url(3), title: "Café ☕", body: "One\r\nTwo" },
    labels: [{ id: "LA_1", name: "bug", description: "", color: "d73a4a" }],
    comments: [{ author: { login: "reader" }, body: "Hello", createdAt: "2026-01-02T03:04:05Z" }],
    parent: { number: 1, url: url(1) },
    blockedBy: { nodes: [{ number: 2, url: url(2) }], totalCount: 1 },
  },
  {
    ...common,
    id: "I_1_2",
    number: 2,
    url: url(2),
    title: "Done",
    body: "",
    state: "CLOSED",
    stateReason: "COMPLETED",
  },
  {
    ...common,
    id: "I_1_1",
    number: 1,
    url: url(1),
    title: "Epic",
    body: "",
    milestone: { number: 4, title: "Autumn" },
  },
];

async function sandbox() {
  const box = await GitHubSandbox.create();
  const input = (content, more = {}) => {
    const saved = Array.isArray(content) ? JSON.stringify(content) : content;
    return box.importing({ repository: undefined, fromFile: box.write("issues.json", saved), ...more });
  };
  return { box, load: (...args) => box.call(...input(...args)), refusal: (...args) => box.refusal(...input(...args)) };
}

test("a saved list imports with no request, however it was saved", async () => {
  const { box, load } = await sandbox();
  await load(ISSUES);
  expect(await box.shape()).toEqual(["demo-1", "demo-2", "demo-3 in demo-1 after demo-2"]);
  expect(await box.show("demo-3")).toMatchObject({
    ...{ title: "Café ☕", description: "One\nTwo", ready: true, origin: { url: url(3), labels: ["bug"] } },
    issueComments: [{ author: "reader", body: "Hello" }],
  });

  const pretty = `\ufeff${JSON.stringify(ISSUES, null, 2).replaceAll("\n", "\r\n")}\r\n`;
  const lines = ISSUES.map((issue) => JSON.stringify(issue)).join("\r\n\r\n");
  for (const saved of [pretty, Buffer.from(pretty, "utf16le"), Buffer.from(pretty, "utf16le").swap16(), lines]) {
    expect(await load(saved)).toMatchObject({ created: [], updated: [], unchanged: 3 });
  }
  const piped = await box.json(["import", "github", "--from-file", "-", "--api-url", box.github.url], { input: lines });
  expect(piped.unchanged).toBe(3);
  expect(box.github.calls).toEqual([]);
});

test("a field that was not saved erases nothing, and an older file takes nothing back", async () => {
  const { box, load } = await sandbox();
  await load(ISSUES.map((issue) => ({ ...issue, updatedAt: "2026-02-01T00:00:00Z" })));
  const tasks = await box.tasks();
  await load(ISSUES.map(({ number, title, url }) => ({ number, title, url })));
  await load([{ ...ISSUES[0], title: "An old title", updatedAt: "2026-01-01T00:00:00Z" }]);
  expect(await box.tasks()).toEqual(tasks);
  expect((await box.show("demo-3")).issueComments).toHaveLength(1);
});

test("a file, which holds only the first hundred comments, does not replace a longer thread", async () => {
  const { box, load } = await sandbox();
  const comments = Array.from({ length: 101 }, () => ({ by: "reader", body: "Hello" }));
  box.issue({ comments });
  await box.import();
  await load([{ ...ISSUES[2], comments: comments.slice(0, 100) }]);
  expect((await box.show("demo-1")).issueComments).toHaveLength(101);
});

test("a file and the API give the same tasks, also across a rename", async () => {
  const { box, load } = await sandbox();
  await load(ISSUES);
  expect(await load([{ ...ISSUES[2], url: url(1, "acme/core") }])).toMatchObject({ created: [], unchanged: 1 });
  box.api.name = "shop/core";
  box.issue({ title: "Epic, renamed" });
  expect(await box.import({ repository: "shop/core" })).toMatchObject({ created: [], updated: [{ id: "demo-1" }] });
  expect(await load(ISSUES)).toMatchObject({ repository: "github.test/shop/core", created: [] });
});

test("filters apply to a file too, and keep no task from following its issue", async () => {
  const { load, refusal } = await sandbox();
  const chosen = async (filter) =>
    (await load(ISSUES, { ...filter, dryRun: true })).created.map(({ issue }) => issue.at(-1)).join();
  expect(await chosen({ state: "open" })).toBe("1,3");
  expect(await chosen({ label: ["Bug"] })).toBe("3");
  expect(await chosen({ milestone: "autumn" })).toBe("1");
  expect(await chosen({ milestone: "none" })).toBe("2,3");
  const bare = [{ number: 1, title: "Bare", url: url(1) }];
  expect((await refusal(bare, { label: ["bug"] })).message).toContain('has no "labels" field');

  await load(ISSUES, { state: "open" });
  const later = ISSUES.with(0, { ...ISSUES[0], state: "CLOSED" });
  expect(await load(later, { state: "open" })).toMatchObject({
    created: [],
    updated: [{ issue: "acme/api#3", fields: ["status"] }],
  });
});

test("a file that cannot be right is refused whole, and one that may be incomplete is warned of", async () => {
  const { box, load, refusal } = await sandbox();
  const cases = [
    ["", "is empty"],
    [JSON.stringify(ISSUES).slice(0, 200), "not valid JSON"],
    ["1\tOPEN\tEpic\t\t2026-01-02", "line 1: not valid JSON"],
    [[ISSUES[0], { number: 2 }], 'entry 2: "title" is required'],
    [[{ ...ISSUES[0], state: "DONE" }], '"state" must be one of'],
    [[{ number: 1, title: "Bare" }], "does not tell which repository"],
    [[ISSUES[0], { ...ISSUES[1], url: url(2, "acme/web") }], "which is not github.test/acme/web"],
  ];
  for (const [content, message] of cases) expect((await refusal(content)).message).toContain(message);
  expect((await refusal(ISSUES, { repository: "acme/web" })).hint).toContain("leave the repository out");
  expect(await box.tasks()).toEqual([]);

  const comments = Array.from({ length: 100 }, () => ({ body: "Hello" }));
  await load([{ number: 1, title: "Bare", state: "CLOSED", comments, blockedBy: { nodes: [], totalCount: 1 } }], {
    repository: "acme/api",
  });
  expect(box.warnings).toEqual(
    ["no stateReason", "later comments", "some of the links"].map((gap) => expect.stringContaining(gap)),
  );
});
