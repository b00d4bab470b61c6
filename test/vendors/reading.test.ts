import { expect, test } from "vitest";
import { nextCommand } from "../support/reading.ts";
import { NAMES, withAgent } from "./vendors.ts";

// No two lines are alike. The files press on limits of bytes, of lines, and of one line's length.
const numbered = (count, line) => Array.from({ length: count }, (_, at) => line(at));
const SOURCE = {
  "prices.js": numbered(700, (at) => `export const price${at} = (rate) => Math.round(rate * ${at * 37}) / 100;`),
  "ids.txt": numbered(3500, (at) => `#${at};`),
  "names.txt": numbered(400, (at) => `${at}: 名前と住所を確かめる, "déjà vu" <b>&</b> \\ 🙂 (${at})`),
  "wide.csv": numbered(12, (row) => numbered(300, (column) => `r${row}c${column}`).join(", ")),
};
const files = Object.fromEntries(Object.entries(SOURCE).map(([path, lines]) => [path, `${lines.join("\n")}\n`]));

/** A model that follows a reader's prompt, and knows only what it is sent. */
function reader({ messages, results }) {
  const [, segment] = /Read segment (\S+) in full/.exec(messages.join("\n"));
  const last = results.at(-1) ?? "=== More follows.";
  if (last.includes(`Closed ${segment}.`)) return { say: "Read." };
  if (!/^=== (More follows|End)\./m.test(last)) return { say: `I cannot go on from: ${last.slice(-500)}` };
  const receipt = [...last.matchAll(/^=== receipt (\d+)$/gm)].map(([, code]) => code);
  const input = { segment, ...(receipt.length > 0 && { receipt }) };
  return last.includes("=== More follows.")
    ? { server: "auwai", tool: "fullread_read", input }
    : { server: "auwai", tool: "fullread_done", input: { ...input, summary: `Summary of ${segment}` } };
}

const READERS = [...NAMES.map((name) => [name, {}]), ["codex", { model: "" }]];

test.each(READERS)("%s %j: every line that the ledger counts has reached the model", async (name, settings) => {
  const { box, turns } = await withAgent(name, () => reader, { files, persona: "reader", ...settings });
  const { segments } = await box.call("workspace.fullread.plan", { allFiles: true });
  const { ok, verify } = await box.call("workspace.run", { read: true, persona: "reader", retries: 0 });
  expect(ok, JSON.stringify(verify)).toBe(true);

  const pages = new Set(turns.flatMap(({ results }) => results));
  const seen = new Set([...pages].flatMap((page) => page.split("\n")));
  expect(Object.values(SOURCE).flatMap((lines) => lines.filter((line) => !seen.has(line)))).toEqual([]);
  expect([...pages].filter((page) => page.includes("=== More follows.")).length).toBeGreaterThan(3);
  expect(segments.at(-1).kind).toBe("synthesis");
  expect(turns.at(-1).results[0]).toContain("Summary of read-1");
});

/**
 * A model in its client's own shell types a read and then each next command, with the codes that it was shown. Its
 * session is hidden from Auwai, so only the client's own variables tell who is calling. `through` spoils each page.
 */
async function readInShell(name, through = "") {
  const pages = [];
  const model = ({ results }) => {
    pages.push(...results.slice(pages.length));
    const line = results.length === 0 ? "auwai workspace fullread read --segment read-1" : nextCommand(pages.at(-1));
    const isOver = !line || line.includes("fullread next") || (through && pages.length === 5);
    return isOver ? { say: "Stopped." } : { shell: `env -u AUWAI_SESSION ${line} ${through}` };
  };
  const { box } = await withAgent(name, () => model, { files });
  await box.call("workspace.fullread.plan", { allFiles: true, contextWindow: 1_000_000 });
  await box.run(await box.task("Read"));

  const { lcov, segments } = await box.call("workspace.fullread.status", { format: "lcov" });
  const counted = lcov.split("end_of_record").flatMap((record) => {
    const lines = SOURCE[/^SF:.*\/(.+)$/m.exec(record)?.[1]];
    return [...record.matchAll(/^DA:(\d+),1$/gm)].map(([, line]) => lines[line - 1]);
  });
  const seen = new Set(pages.flatMap((page) => page.split(/\r?\n/)));
  return { pages, counted, unseen: counted.filter((line) => !seen.has(line)), status: segments[0].status };
}

test.each(NAMES)("%s reads a segment in its own shell with no flag, and its client cuts nothing", async (name) => {
  const { pages, counted, unseen, status } = await readInShell(name);
  expect([status, counted.length], pages.at(-1)?.slice(-1000)).toEqual(["closed", Object.values(SOURCE).flat().length]);
  expect(unseen).toEqual([]);
  expect(pages.length).toBeGreaterThan(3);
});

test.each(NAMES)("%s earns nothing for the lines that it drops with tail", async (name) => {
  const { counted, unseen, status } = await readInShell(name, "| tail -c 7000");
  expect(unseen).toEqual([]);
  expect(status).toBe("open");
  expect(counted.length).toBeGreaterThan(0);
});
