import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.ts";

const SOURCE = "import a;\n\nfunction check(token) {\n  return true;\n}\n\nfunction other() {\n  return true;\n}\n";

async function cited(ref: string, files = {}) {
  const box = new Sandbox();
  await box.workspace({ api: { "auth.js": SOURCE, ...files } });
  await box.call("finding.post", { title: "Accepts any token", ref: [ref] });
  const now = async () => {
    const [{ refs, stale }] = (await box.call("finding.list", {})).findings;
    return stale ? "stale" : `${refs[0].path}:${refs[0].startLine}-${refs[0].endLine}`;
  };
  return { box, now };
}

test("a ref follows its text when lines move, line ends change, or the file is renamed", async () => {
  const { box, now } = await cited("api:auth.js:3-5");
  box.write("api/auth.js", `// New\n// lines\n${SOURCE}`.replaceAll("\n", "\r\n"));
  expect(await now()).toBe("auth.js:5-7");
  box.git("api", "mv", "auth.js", "login.js");
  expect(await now()).toBe("login.js:5-7");
  rmSync(box.path("api/login.js"));
  expect(await now()).toBe("stale");
  box.write("api/src/session.ts", `// Moved and edited\n${SOURCE}`);
  expect(await now()).toBe("src/session.ts:4-6");
});

test("a ref is stale while its text is changed, and current again when it comes back", async () => {
  const { box, now } = await cited("api:auth.js:3-5");
  box.write("api/auth.js", SOURCE.replace("return true", "return verify(token)"));
  expect(await now()).toBe("stale");
  expect((await box.call("workspace.brief", {})).text).toContain("F1 [stale]");
  expect((await box.call("finding.list", { stale: true })).findings).toHaveLength(1);
  box.git("api", "checkout", "auth.js");
  expect(await now()).toBe("auth.js:3-5");
});

test("a ref does not jump to equal text that was always elsewhere", async () => {
  const { box, now } = await cited("api:auth.js:4", { "copy.js": SOURCE });
  box.write("api/auth.js", SOURCE.replace("return true", "return false"));
  expect(await now()).toBe("stale");
  rmSync(box.path("api/auth.js"));
  expect(await now()).toBe("stale");
});

test("a ref to a whole file is stale after any change to it", async () => {
  const { box, now } = await cited("api:auth.js");
  box.git("api", "mv", "auth.js", "login.js");
  expect(await now()).toBe("login.js:1-9");
  box.write("api/login.js", `${SOURCE}more();\n`);
  expect(await now()).toBe("stale");
});

test("a finding on lines that were never delivered is marked as unread", async () => {
  const { box } = await cited("api:auth.js:3-5");
  const [{ id }] = (await box.call("workspace.read", { refs: ["api:auth.js"] })).chunks;
  await box.call("finding.post", { title: "Seen for myself", ref: [id], supersedes: "F1" });
  expect((await box.call("finding.list", { all: true })).findings).toMatchObject([
    { unread: true, status: "superseded" },
    { unread: false, status: "current", refs: [{ path: "auth.js", startLine: 1, endLine: 9 }] },
  ]);
});
