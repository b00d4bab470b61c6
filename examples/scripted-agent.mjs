// The demo's stand-in for a model. Like any `command` persona, it gets its prompt on standard input and
// its context in a file, works in the current folder, and ends its turn by exiting with status 0.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const EXPIRY_TEST = `import assert from "node:assert/strict";
import { handle } from "../shop-api/src/routes.js";
import { createClient } from "./src/client.js";

const statuses = [];
const client = createClient(async (request) => {
  const response = handle(request);
  statuses.push(response.status);
  return response;
}, "customer");

await client.orders();
const later = Date.now() + 31 * 60_000;
Date.now = () => later;
await client.orders();
assert.deepEqual(statuses, [200, 200, 401, 200, 200]);
`;

function edit(path, before, after) {
  writeFileSync(path, readFileSync(path, "utf8").replace(before, after));
  return `Edited ${path}.`;
}

const SCRIPTS = {
  "Expire session tokens": () =>
    edit(
      "src/sessions.js",
      "return session?.user;",
      "return session && Date.now() - session.createdAt < 30 * 60_000 ? session.user : undefined;",
    ),
  "Sign in again after a 401": () =>
    edit(
      "src/client.js",
      "const response = await send({ path, token });",
      "let response = await send({ path, token });\n    if (response.status === 401) response = await signIn().then(() => send({ path, token }));",
    ),
  "Test expiry across both repositories": () => {
    writeFileSync("shop-web/expiry.test.js", EXPIRY_TEST);
    execFileSync(process.execPath, ["shop-web/expiry.test.js"]);
    execFileSync("auwai", [
      "finding",
      "post",
      "expiry.test.js needs both repositories side by side",
      "--tags",
      "tests",
    ]);
    return "Wrote a test that needs both earlier tasks' commits. It passes. Posted a finding.";
  },
};

const script = SCRIPTS[readFileSync(0, "utf8")] ?? (() => "I have no script for this task.");
const [, firstFinding] = /^- F\d+ ([^#\n]+)/m.exec(readFileSync(process.env.AUWAI_CONTEXT_FILE, "utf8")) ?? [];
console.log(`The first finding in my context: ${firstFinding?.trim()}`);
console.log(script());
