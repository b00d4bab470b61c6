import { userInfo } from "node:os";
import { describe, expect, test } from "vitest";
import { removeDatabase } from "../../../src/base/sqlite.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { TaskSandbox } from "../../support/tasks.ts";

const DECIDE = 'echo x > x.txt; auwai decision post "Use Redis"';

async function current(box: Sandbox, kind: "finding" | "decision" = "decision") {
  return (await box.call(`${kind}.list`, {}))[`${kind}s`].map(({ id }) => id);
}

async function throwAway(box: TaskSandbox, id: string) {
  await box.call("task.reject", { id });
  return (await box.call("task.delete", { id, force: true })).notes;
}

test.for(["finding", "decision"] as const)("resolving a %s again keeps every reason, once", async (kind) => {
  const box = new Sandbox();
  await box.workspace({ api: undefined });
  const { id } = await box.call(`${kind}.post`, { title: "Slow" });
  const resolve = async (notes?: string) => (await box.call(`${kind}.resolve`, { id, notes })).resolution;
  expect(await resolve()).toBeNull();
  expect(await resolve("Fixed by demo-12")).toBe("Fixed by demo-12");
  expect(await resolve()).toBe("Fixed by demo-12");
  expect(await resolve("Fixed by demo-1")).toBe("Fixed by demo-12\n\nFixed by demo-1");
  expect(await resolve("Fixed by demo-12")).toBe("Fixed by demo-12\n\nFixed by demo-1");
  expect((await box.cli([kind, "list", "--all"])).stdout).toContain(
    "  > Closed because: Fixed by demo-12\n\n  > Fixed by demo-1\n",
  );
});

test("a person's note has the name that git knows, or else their account's", async () => {
  const box = new Sandbox();
  await box.workspace({ api: undefined });
  const author = async (title: string) => (await box.call("finding.post", { title })).author;
  expect(await author("One")).toBe(userInfo().username);
  box.write(".gitconfig", "[user]\nname = Home Name\n");
  expect(await author("Two")).toBe("Home Name");
  box.git("api", "config", "user.name", "Work\n## Name\x1b");
  expect(await author("Three")).toBe("Work ## Name␛");
});

describe("the notes of a task", () => {
  test("are marked and come last while its work is rejected, and are plain once it is approved", async () => {
    const box = await TaskSandbox.create();
    await box.call("decision.post", { title: "Use SQL" });
    const id = await box.task(`[ -e x.txt ] || { ${DECIDE}; }`);
    await box.run(id);
    const shown = async () => (await box.call("workspace.brief", {})).text.match(/^- D.*/gm);
    expect(await shown()).toEqual(["- D2 Use Redis (from demo-1)", "- D1 Use SQL (from User)"]);
    await box.call("task.reject", { id });
    await box.run(id);
    expect(await shown()).toEqual(["- D1 Use SQL (from User)", "- D2 [rejected] Use Redis (from demo-1)"]);
    expect((await box.cli(["workspace", "search", "redis"])).stdout).toContain("D2  rejected decision");
    await box.call("task.complete", { id });
    expect((await shown())[0]).toBe("- D2 Use Redis (from demo-1)");
  });

  test("are marked when its merged work is reverted", async () => {
    const box = await TaskSandbox.create();
    const id = await box.done(DECIDE);
    await box.call("task.merge", { id });
    await box.call("task.revert", { id });
    expect((await box.call("workspace.brief", {})).text).toContain("- D1 [rejected] Use Redis");
  });

  test("are kept but closed when its work is thrown away, and can be recorded again", async () => {
    const box = await TaskSandbox.create();
    const { id } = await box.run(await box.task(DECIDE));
    await box.call("task.reject", { id });
    expect((await box.cli(["task", "delete", id, "--force"])).stdout).toMatch(/closed as discarded.*: D1/);

    expect((await box.call("workspace.brief", {})).text).not.toContain("Redis");
    expect((await box.call("workspace.search", { query: "Redis" })).notes).toEqual([]);
    expect((await box.call("workspace.status", {})).decisions).toBe(0);
    expect((await box.call("decision.list", { all: true })).decisions).toMatchObject([
      { title: "Use Redis", status: "resolved", discarded: true, author: id },
    ]);
    expect((await box.cli(["decision", "list", "--all"])).stdout).toContain("D1 [discarded] Use Redis");
    const batch = box.write("again.jsonl", '{"title": "Use Redis"}');
    expect(await box.call("workspace.decide", { batch })).toMatchObject({ ids: ["D2"], added: 1 });
  });

  test("no longer close what they superseded or resolved, once they are discarded", async () => {
    const box = await TaskSandbox.create();
    for (const title of ["Use SQL", "Use REST"]) await box.call("decision.post", { title });
    for (const title of ["Slow", "Big"]) await box.call("finding.post", { title });
    const script = [
      `${DECIDE} --supersedes D1`,
      'auwai decision post "Use Valkey" --supersedes D3',
      'auwai decision post "Use RPC" --supersedes D2',
      "auwai finding resolve F1 --notes Cached; auwai finding resolve F2",
    ].join("; ");
    const { id } = await box.run(await box.task(script));
    await box.call("decision.post", { title: "Use GraphQL", supersedes: "D5" });
    await box.call("finding.resolve", { id: "F2", notes: "It never was" });
    await box.call("task.reject", { id });
    expect((await box.call("workspace.brief", {})).text).toContain("D4 [rejected] [supersedes D3] Use Valkey");

    expect(await throwAway(box, id)).toEqual({ discarded: ["D3", "D4", "D5"], reopened: ["F1", "D1"] });
    expect([await current(box), await current(box, "finding")]).toEqual([["D1", "D6"], ["F1"]]);
    expect((await box.call("finding.list", {})).findings[0].resolution).toMatch(/^Cached\n\nReopened/);
    expect(await box.call("decision.post", { title: "Use files", supersedes: "D1" })).toMatchObject({ id: "D7" });
  });

  test("do not take along what someone else has said too", async () => {
    const box = await TaskSandbox.create();
    const { id } = await box.run(await box.task(`${DECIDE}; ${DECIDE}`));
    expect(await box.call("decision.post", { title: "Use Redis" })).toMatchObject({ id: "D2", supersedes: "D1" });
    await throwAway(box, id);
    expect(await current(box)).toEqual(["D2"]);
  });

  test("stay when it is deleted after a merge, by Auwai or by hand, or after an approval with nothing to merge", async () => {
    const box = await TaskSandbox.create();
    const merged = await box.done("echo a > a.txt; auwai decision post Merged");
    await box.call("task.merge", { id: merged, squash: true });
    const byHand = await box.run(await box.task("echo b > b.txt; auwai decision post 'By hand'"));
    box.git("api", "merge", "--quiet", byHand.branch);
    const research = await box.done("auwai decision post Research");
    const unmerged = await box.done("echo c > c.txt; auwai decision post Unmerged");
    for (const id of [merged, byHand.id, research, unmerged]) await box.call("task.delete", { id, force: true });
    expect(await current(box)).toEqual(["D1", "D2", "D3"]);
  });

  test("go on with a task that has taken its work", async () => {
    const box = await TaskSandbox.create();
    const first = await box.done(`${DECIDE} --ref api:x.txt`);
    const { id } = await box.run(await box.task("true", { dependsOn: [first] }));
    await box.call("task.delete", { id: first, force: true });
    expect((await box.call("decision.list", {})).decisions).toMatchObject([{ author: first, refs: [{ task: id }] }]);
    expect(await throwAway(box, id)).toMatchObject({ discarded: ["D1"] });
  });

  test.for([1, 2])("keep their tie to it in an export of version %i, and get none to another task", async (version) => {
    const box = await TaskSandbox.create();
    const { id } = await box.run(await box.task(DECIDE));
    await box.call("workspace.export", { file: "all.jsonl" });
    const asVersion1 = (text: string) =>
      text.replace('"version":2', '"version":1').replace(/"resolvedIn":null,"discarded":false,(.*)"task":1,/, "$1");
    if (version === 1) box.write("all.jsonl", asVersion1(box.read("all.jsonl")));
    expect(box.read("all.jsonl").includes('"discarded"')).toBe(version === 2);
    removeDatabase(box.path("ws/.auwai/workspace/state.sqlite"));
    await box.call("workspace.import", { file: "all.jsonl" });
    expect(await throwAway(box, id)).toMatchObject({ discarded: ["D1"] });

    const other = await TaskSandbox.create();
    const unrelated = await other.task("Unrelated");
    await other.call("workspace.import", { file: box.path("all.jsonl"), only: ["notes"] });
    await other.call("task.delete", { id: unrelated });
    expect(await current(other)).toEqual(["D1"]);
  });
});
