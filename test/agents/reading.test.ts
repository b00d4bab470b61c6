import { expect, test } from "vitest";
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
  const { segments } = await box.call("workspace.fullread.plan", { allFiles: true, receipts: true });
  const { ok, verify } = await box.call("workspace.run", { read: true, persona: "reader", retries: 0 });
  expect(ok, JSON.stringify(verify)).toBe(true);

  const pages = new Set(turns.flatMap(({ results }) => results));
  const seen = new Set([...pages].flatMap((page) => page.split("\n")));
  expect(Object.values(SOURCE).flatMap((lines) => lines.filter((line) => !seen.has(line)))).toEqual([]);
  expect([...pages].filter((page) => page.includes("=== More follows.")).length).toBeGreaterThan(3);
  expect(segments.at(-1).kind).toBe("synthesis");
  expect(turns.at(-1).results[0]).toContain("Summary of read-1");
});
