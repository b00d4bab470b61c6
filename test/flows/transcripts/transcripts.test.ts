import { generateKeyPairSync } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { streamMasker } from "../../../src/base/secrets.ts";
import { createAuwai } from "../../../src/fronts/library/index.ts";
import { TaskSandbox } from "../../support/tasks.ts";

const TOKEN = `ghp_${"Zx9".repeat(12)}`;
const { privateKey: KEY } = generateKeyPairSync("rsa", {
  modulusLength: 2048,
  privateKeyEncoding: { type: "pkcs8", format: "pem" },
  publicKeyEncoding: { type: "spki", format: "pem" },
});
const KEY_LINES = KEY.split("\n").slice(1, -2);

test("no secret that an agent prints is stored or exported", async () => {
  const box = await TaskSandbox.create();
  Object.assign(box.env, { ACME_API_KEY: "made up 0123456789", DB_PASSWORD: "postgres" });
  box.write("key.pem", KEY);
  box.write("token", TOKEN);
  const slowly = "head -n 9 ~/key.pem; sleep 0.3; echo aside >&2; sleep 0.3; tail -n +10 ~/key.pem";
  const id = await box.task(`${slowly}; cat ~/token; echo " $ACME_API_KEY $DB_PASSWORD"`, { check: "cat ~/token" });
  await box.run(id);
  await box.call("workspace.export", { file: "backup.jsonl" });
  for (const file of [(await box.call("task.logs", { id })).path, box.path("backup.jsonl")]) {
    const stored = readFileSync(file, "utf8");
    expect(stored).toContain("[masked] [masked] postgres");
    expect([TOKEN, "made up", ...KEY_LINES].filter((secret) => stored.includes(secret))).toEqual([]);
  }
});

test("a key is masked wherever its lines are divided, and the text after it is not", () => {
  const lines = `Before\n${KEY}After\n`.split(/(?<=\n)/);
  for (let at = 1; at < lines.length; at++) {
    const masked = [lines.slice(0, at).join(""), lines.slice(at).join("")].map(streamMasker([])).join("");
    expect(masked.replace(/^(?:\[masked\]|-----.*)\n/gm, "")).toBe("Before\nAfter\n");
  }
});

test("a transcript stops at its limit, and keeps its end", async () => {
  const box = await TaskSandbox.create();
  const id = await box.task("echo First; yes $(printf %0999d 0) | head -c 70000000; echo Last");
  await box.run(id);
  const { path, events } = await box.call("task.logs", { id, maxBytes: 2 ** 21 });
  expect(statSync(path).size / 2 ** 20).toBeCloseTo(65, 0);
  expect(events.filter(({ type }) => type === "warning")).toMatchObject([
    { message: expect.stringContaining("limit of 64 MiB") },
    { message: expect.stringMatching(/^[\d,]{9} bytes are left out/) },
  ]);
  expect(events.slice(-2)).toMatchObject([{ text: expect.stringMatching(/Last\n$/) }, { type: "end" }]);
});

test("only their owner can read the stores, also those that were open to all", async () => {
  const box = await TaskSandbox.create();
  await box.run(await box.task("echo Hello"));
  const stores = readdirSync(box.root, { recursive: true })
    .filter((path) => /\.sqlite$|transcript\.jsonl$|context\.md$|\.auwai\/workspace$/.test(path))
    .map((path) => box.path(path));
  expect(stores.length).toBeGreaterThanOrEqual(5);
  const open = () => stores.filter((path) => statSync(path).mode & 0o077);
  expect(open()).toEqual([]);
  for (const path of stores.filter((each) => /(?:home|state)\.sqlite$|workspace$/.test(each))) chmodSync(path, 0o755);
  await box.call("task.list", {});
  expect(open()).toEqual([]);
});

test.runIf(process.platform === "linux")("the library's home follows the variables that it is given", async () => {
  const box = await TaskSandbox.create();
  for (const [env, home] of [
    [{ HOME: box.path("a") }, "a/.local/share/auwai"],
    [{ HOME: box.path("a"), XDG_DATA_HOME: box.path("b") }, "b/auwai"],
  ]) {
    await createAuwai({ cwd: box.root, env }).call("persona.create", { name: "mine", command: "true" });
    expect(readdirSync(box.path(home))).toContain("home.sqlite");
  }
});
