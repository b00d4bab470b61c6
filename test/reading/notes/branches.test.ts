import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { createAuwai } from "../../../src/fronts/library/index.ts";
import { TaskSandbox } from "../../support/tasks.ts";

const SOURCE = "import a;\n\nfunction check(token) {\n  return true;\n}\n\nfunction other() {\n  return 2;\n}\n";
const EDIT = "sed -i.old 's/return true/return verify(token)/' auth.js; rm auth.js.old";
const ADD = "printf 'export function verify(token) {\\n  return token.ok;\\n}\\n' > verify.js";

/** Each finding's first ref, as a reader in that task, or else in the user's checkout, gets it. */
async function seen(box: TaskSandbox, task?: string) {
  const { call } = createAuwai({ cwd: box.root, env: { ...box.env, AUWAI_TASK: task } });
  return (await call("finding.list", {})).findings.map(({ refs: [ref] }) =>
    ref.stale ? "stale" : `${ref.path}:${ref.startLine}-${ref.endLine}${ref.task ? ` in ${ref.task}` : ""}`,
  );
}

async function withFindings() {
  const box = await TaskSandbox.create({ api: { "auth.js": SOURCE } });
  const posts = ["Verifies --ref api:auth.js:3-5 --json > ~/posted", "Added --ref api:verify.js"].map(
    (rest) => `auwai finding post ${rest}`,
  );
  const id = await box.done(`${EDIT}; ${ADD}; ${posts.join("; ")}`);
  return { box, id };
}

test("a finding on a task's own edits is neither stale nor unread, and is plain once they are merged", async () => {
  const { box, id } = await withFindings();
  expect(JSON.parse(box.read("posted"))).toMatchObject({ stale: false, unread: false, refs: [{ task: null }] });
  expect(await seen(box)).toEqual([`auth.js:3-5 in ${id}`, `verify.js:1-3 in ${id}`]);
  expect((await box.call("workspace.brief", {})).text).toContain(
    `- F2 [unmerged] Added (from ${id})\n  at api:verify.js:1-3 (on the branch of ${id})`,
  );

  box.commit("api", { "auth.js": `// Heading\n${SOURCE}` });
  await box.call("task.merge", { id });
  expect(await seen(box)).toEqual(["auth.js:4-6", "verify.js:1-3"]);
  box.write("api/verify.js", "changed\n");
  expect(await seen(box)).toEqual(["auth.js:4-6", "stale"]);
});

test("a note may cite a branch and the checkout together, and keeps its refs in order", async () => {
  const box = await TaskSandbox.create({ api: { "auth.js": SOURCE } });
  const id = await box.done(`${ADD}; auwai finding post Both --ref api:verify.js:1 --ref api:auth.js:3-5`);
  expect((await box.call("finding.list", {})).findings[0].refs).toMatchObject([
    { path: "verify.js", stale: false, task: id },
    { path: "auth.js", stale: false, task: null },
  ]);
});

test("it is plain after a merge by hand too, and stale when the text changes later", async () => {
  const { box, id } = await withFindings();
  box.git("api", "merge", "--quiet", (await box.show(id)).branch);
  expect(await seen(box)).toEqual(["auth.js:3-5", "verify.js:1-3"]);
  box.write("api/auth.js", SOURCE);
  expect(await seen(box)).toEqual(["stale", "verify.js:1-3"]);
});

test("a dependent task gets it as a plain ref, in a dry run too, until it changes that text", async () => {
  const { box, id } = await withFindings();
  const script = 'cp "$AUWAI_CONTEXT_FILE" ~/context; auwai workspace search Verifies --json > ~/found';
  const next = await box.task(script, { dependsOn: [id] });
  const { context } = await box.call("task.start", { id: next, dryRun: true });
  const [{ path }] = (await box.run(next)).worktrees;
  expect(box.read("context")).toContain(context);
  expect(context).toContain(`- F1 Verifies (from ${id})\n  at api:auth.js:3-5\n`);
  expect(JSON.parse(box.read("found")).notes).toMatchObject(Array(2).fill({ stale: false, refs: [{ task: null }] }));

  box.git(path, "mv", "verify.js", "token.js");
  box.write(`${path}/auth.js`, SOURCE.replace("return true", "return 0"));
  expect(await seen(box, next)).toEqual(["stale", "token.js:1-3"]);

  const unrelated = (await box.run(await box.task("true"))).id;
  expect(await seen(box, unrelated)).toEqual([`auth.js:3-5 in ${id}`, `verify.js:1-3 in ${id}`]);
});

test("it follows its author's later edits, and is stale for everyone once they remove the text", async () => {
  const box = await TaskSandbox.create({ api: { "auth.js": SOURCE } });
  const { id, worktrees } = await box.run(await box.task(`${EDIT}; auwai finding post Verifies --ref api:auth.js:3-5`));
  const file = `${worktrees[0].path}/auth.js`;
  box.write(file, `// Heading\n${box.read(file)}`);
  expect([await seen(box, id), await seen(box)]).toEqual([["auth.js:4-6"], [`auth.js:4-6 in ${id}`]]);
  box.write(file, SOURCE);
  expect([await seen(box, id), await seen(box)]).toEqual([["stale"], ["stale"]]);
  rmSync(worktrees[0].path, { recursive: true });
  expect(await seen(box)).toEqual([`auth.js:3-5 in ${id}`]);
});

test("a ref to the user's checkout is followed in each reader's own files, and no reader moves it for another", async () => {
  const box = await TaskSandbox.create({ api: { "auth.js": SOURCE } });
  await box.call("finding.post", { title: "Accepts any token", ref: ["api:auth.js:3-5"] });
  const [moved, changed, idle] = [
    await box.done("(echo '// Heading'; cat auth.js) > login.js; rm auth.js"),
    await box.done(EDIT),
    await box.done("true"),
  ];
  expect([await seen(box, moved), await seen(box, changed), await seen(box)].flat()).toEqual([
    "login.js:4-6",
    "stale",
    "auth.js:3-5",
  ]);
  box.write("api/auth.js", "rewritten\n");
  expect([await seen(box), await seen(box, idle)].flat()).toEqual(["stale", "auth.js:3-5"]);
});

test("lines that a task did not write are unread until they are delivered, from either checkout", async () => {
  const box = await TaskSandbox.create({ api: { "auth.js": SOURCE } });
  const first = await box.done(ADD);
  const script = [
    "(echo '// Heading'; cat auth.js) > new; mv new auth.js",
    "auwai finding post Input --ref api:verify.js",
    "auwai finding post Old --ref api:auth.js:8-10",
  ].join("; ");
  const { id } = await box.run(await box.task(script, { dependsOn: [first] }));
  await box.call("workspace.read", { refs: ["api:auth.js"] });
  await box.json(["finding", "post", "Read", "--ref", "api:auth.js:8-10"], { env: { AUWAI_TASK: id } });
  expect((await box.call("finding.list", {})).findings.map(({ unread }) => unread)).toEqual([true, true, false]);
  expect(await seen(box)).toEqual([`verify.js:1-3 in ${id}`, "auth.js:7-9", "auth.js:7-9"]);
});

test("an agent that works in place has read what it wrote, and not what the user had written", async () => {
  const box = await TaskSandbox.create({ api: { "auth.js": SOURCE } }, { worktrees: false });
  box.write("api/mine.js", "const mine = 1;\n");
  const post = (ref: string) => `auwai finding post ${ref} --ref api:${ref}`;
  await box.run(await box.task([EDIT, ...["auth.js:3-5", "auth.js:7-9", "mine.js"].map(post)].join("; ")));
  expect((await box.call("finding.list", {})).findings.map(({ unread }) => unread)).toEqual([false, true, true]);
});

test("refs on a branch work for a repository that is a subfolder of its checkout", async () => {
  const box = await TaskSandbox.create({});
  box.repo("mono", { "pkg/auth.js": SOURCE });
  await box.call("workspace.add", { repos: ["mono/pkg"] });
  const id = await box.done(`${EDIT}; auwai finding post Verifies --ref pkg:auth.js:3-5`);
  expect(await seen(box)).toEqual([`auth.js:3-5 in ${id}`]);
  expect((await box.call("finding.list", {})).findings).toMatchObject([{ unread: false }]);
});
