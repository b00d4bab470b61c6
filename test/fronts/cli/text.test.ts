// Pins what people read. After a change that is meant: npx vitest run --project default test/fronts/cli/text --update
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { CLI, PROJECT, Sandbox } from "../../support/sandbox.ts";

const SESSIONS = `/** Call createSession once for each login. */
export function createSession(user) {
  return { user, token: "abc" };
}
`;

function sandbox() {
  const box = new Sandbox();
  Object.assign(box.env, {
    NODE_OPTIONS: `--require "${PROJECT}/test/support/fixed-clock.cjs"`,
    TZ: "UTC",
    GIT_AUTHOR_DATE: "2030-01-01T00:00:00Z",
    GIT_COMMITTER_DATE: "2030-01-01T00:00:00Z",
  });
  box.write(".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
  box.repo("api", { "src/sessions.js": SESSIONS, "logo.svg": "<svg/>\n", ".env": "KEY=1\n" });
  box.repo("web", { "app.js": 'import { createSession } from "api";\n\ncreateSession("guest");\n' });
  return box;
}

/** Each command as typed, with both its streams and any exit status but 0. */
function transcript(box: Sandbox, lines: string[]) {
  const parts = lines.map((line) => {
    const script = `auwai() { node "${CLI}" "$@"; }; { ${line}; } 2>&1`;
    const { stdout, status } = spawnSync("sh", ["-c", script], { cwd: box.root, env: box.env, encoding: "utf8" });
    return `$ ${line}\n${stdout}${status ? `[status ${status}]\n` : ""}`;
  });
  return parts.join("\n").replaceAll(box.root, "~");
}

const INIT = "auwai workspace init ws --name shop --repo api --repo web --target target";

test("reading and notes", async () => {
  const text = transcript(sandbox(), [
    INIT,
    "auwai workspace survey",
    "auwai workspace fullread plan",
    "auwai workspace fullread next",
    "auwai workspace fullread done --segment read-1",
    "auwai workspace fullread read --segment read-1",
    "auwai workspace fullread done --segment read-1 --summary 'Sessions, and a client'",
    "auwai workspace fullread verify",
    "auwai workspace search createSession",
    "auwai workspace search ZEBRA3",
    "auwai workspace map",
    "auwai finding post 'The token is a constant' --category security --ref api:src/sessions.js:3",
    "auwai decision post 'Sign tokens' --rationale 'They can be guessed'",
    "auwai finding list",
    "auwai workspace brief",
    "auwai workspace status",
    "auwai workspace serch token",
  ]);
  await expect(text).toMatchFileSnapshot("snapshots/reading.txt");
});

test("tasks, review and merge", async () => {
  const text = transcript(sandbox(), [
    "auwai persona create shell --runtime command --command sh",
    `${INIT} --persona shell --check 'test ! -e api/broken'`,
    "auwai task create 'echo 1 > api/limit'",
    "auwai task create 'touch api/broken' --depends-on shop-1",
    "auwai task start shop-2",
    "auwai task start shop-1 --wait",
    "auwai task diff shop-1",
    "auwai attention",
    "auwai task complete shop-1",
    "auwai task start shop-2 --wait",
    "auwai task complete shop-2",
    "auwai task reject shop-2 --notes 'It breaks the check'",
    "auwai task attempts shop-2",
    "auwai task conflicts",
    "auwai task merge shop-1",
    "auwai task list",
    "auwai task clean",
    "auwai task show shop-9",
  ]);
  await expect(text).toMatchFileSnapshot("snapshots/tasks.txt");
});
