import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { functions, readToTheEnd, receiptsIn, referenceTokens, textByFile } from "../../support/reading.ts";
import { CLI, finished, Sandbox } from "../../support/sandbox.ts";

const READ = ["workspace", "fullread", "read", "--segment", "read-1"];
const segment = "read-1";

async function planned(files: Record<string, string>, settings = {}) {
  const box = new Sandbox();
  await box.workspace({ api: files });
  const plan = await box.call("workspace.fullread.plan", settings);
  return {
    box,
    chunks: plan.segments[0].chunks,
    coverage: async () => (await box.call("workspace.fullread.status", {})).coverage,
  };
}

describe("pages", () => {
  const files = { "a.js": functions(40), "line.txt": "語😀 word ".repeat(700) };

  test.each([
    [{ maxBytes: 8000 }, Buffer.byteLength],
    [{ maxBytes: 1200 }, Buffer.byteLength],
    [{ maxTokens: 500 }, referenceTokens],
  ])("of %j fit, and together hold the segment once", async (limit, measure) => {
    const { box } = await planned(files);
    const delivered = [];
    for (let more = true; more; ) {
      await box.refusal("workspace.fullread.done", { segment });
      const page = await box.call("workspace.fullread.read", { segment, ...limit });
      expect(measure(`${JSON.stringify(page)}\n`)).toBeLessThanOrEqual(Object.values(limit)[0]);
      delivered.push(...page.chunks);
      more = page.more;
    }
    expect(textByFile(delivered)).toEqual({ "api:a.js": files["a.js"], "api:line.txt": files["line.txt"] });
    for (const { path, startLine, endLine, text } of delivered) {
      expect(text.isWellFormed()).toBe(true);
      if (path === "a.js")
        expect(text).toBe(
          `${files[path]
            .split("\n")
            .slice(startLine - 1, endLine)
            .join("\n")}\n`,
        );
    }
    await box.call("workspace.fullread.done", { segment });
  });

  test("say how to continue, and a part of a chunk shows in the status", async () => {
    const { box, coverage } = await planned({ "a.js": functions(12) });
    const { stdout } = await box.cli([...READ, "--max-bytes", "2000"]);
    expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(2000);
    expect(await coverage()).toMatchObject({ chunks: 1, covered: 0, partial: 1 });
    expect((await box.cli(["workspace", "fullread", "status"])).stdout).toContain("0 of 1 chunk, 1 in part");

    const next = /More follows\. Next: auwai (.*)\n$/.exec(stdout)[1];
    expect((await box.cli(next.split(" "))).stdout).toContain("=== End.");
    expect(await coverage()).toMatchObject({ covered: 1, partial: 0 });
  });

  test("too small for any text are refused", async () => {
    const { box, coverage } = await planned({ "a.js": functions(3) });
    expect((await box.refusal("workspace.fullread.read", { segment, maxBytes: 40 })).message).toContain("too small");
    expect(await coverage()).toMatchObject({ covered: 0, partial: 0 });
  });
});

test("a closed pipe earns nothing", async () => {
  const { box, coverage } = await planned({ "a.js": functions(6000) }, { contextWindow: 1_000_000 });
  const early = box.spawn(READ);
  early.stdout.destroy();
  const late = box.spawn(READ);
  late.stdout.once("data", () => late.stdout.destroy());
  expect(await Promise.all([early, late].map(async (child) => (await once(child, "close"))[0]))).toEqual([1, 1]);
  expect(await coverage()).toMatchObject({ served: 0, partial: 0 });
});

describe("output that reaches nobody", () => {
  const shell = (box: Sandbox, line: string) =>
    finished(spawn("sh", ["-c", `auwai() { node ${CLI} "$@"; }; ${line}`], { cwd: box.root, env: box.env }));
  const read = `auwai ${READ.join(" ")}`;
  const small = { "a.js": functions(3) };
  const large = { "a.js": functions(150) };

  test.each([`${read} >/dev/null`, `${read} --json >/dev/null`, "auwai workspace read api:a.js >/dev/null"])(
    "earns nothing: %s",
    async (line) => {
      const { box, coverage } = await planned(small);
      expect(await shell(box, line)).toMatchObject({ status: 0, stderr: expect.stringContaining("null device") });
      expect(await coverage()).toMatchObject({ served: 0, partial: 0 });
    },
  );

  test.skipIf(process.platform !== "linux").each([
    ["head -1", small],
    ["head -1", large],
    ["head -c 20000", large],
    ["{ read line; sleep 0.3; }", small],
  ])("earns nothing when it fits the pipe, and %s leaves", async (reader, files) => {
    const { box, coverage } = await planned(files);
    expect((await shell(box, `${read} | ${reader}`)).stderr).toBe("");
    expect(await coverage()).toMatchObject({ served: 0, partial: 0 });
  });

  test.each(["| cat", "| { sleep 1; cat; }", "| dd bs=100 2>/dev/null", ">out; cat out"])(
    "is not mistaken for what a reader takes: %s",
    async (reader) => {
      const { box, chunks, coverage } = await planned(large);
      const { stdout } = await shell(box, `{ echo before; ${read}; echo after; } ${reader}`);
      expect(await coverage()).toMatchObject({ covered: chunks.length });
      expect(stdout).toBe(`before\n${(await box.cli(READ)).stdout}after\n`);
    },
  );

  test.each(["--help", "workspace --help", "--version"])("ends quietly: %s", async (flags) => {
    const child = new Sandbox().spawn(flags.split(" "));
    child.stdout.destroy();
    expect(await text(child.stderr)).toBe("");
  });
});

describe("receipts", () => {
  test("let done name the chunks that a client cut from the middle, and the command that fetches only those", async () => {
    const { box, chunks, coverage } = await planned({ "a.js": functions(200) }, { receipts: true });
    const { stdout } = await box.cli(READ);
    const kept = stdout.slice(0, 12_000) + stdout.slice(-12_000);
    const printed = stdout.split(/^(?==== api:)/m).slice(1);
    const lost = chunks.filter((_, index) => !kept.includes(printed[index]));
    expect(kept, "the last of them has lost its start, and kept its code").toContain(
      receiptsIn(printed[chunks.indexOf(lost.at(-1))])[0],
    );
    expect(lost.length).toBeGreaterThan(2);
    expect(await coverage()).toMatchObject({ served: chunks.length, acknowledged: 0, covered: 0 });

    const { message, hint } = await box.refusal("workspace.fullread.done", {
      segment,
      receipt: [receiptsIn(kept).join(",")],
    });
    expect(message.match(/api:\w+/g)).toEqual(lost);
    expect((await box.cli(["workspace", "fullread", "verify"])).stdout).toContain(
      `${chunks.length - lost.length} confirmed by receipt, 0 only sent; ${lost.length} more sent, but with no receipt yet`,
    );

    const again = (await box.cli(hint.split(" ").slice(1))).stdout;
    expect(again.match(/^=== api:\w+/gm)).toEqual(lost.map((id) => `=== ${id}`));
    const [first, ...others] = receiptsIn(again);
    expect((await box.call("workspace.fullread.ack", { segment, receipt: others })).missing).toEqual(lost.slice(0, 2));
    await box.call("workspace.fullread.ack", { receipt: [first] });
    await box.call("workspace.fullread.done", { segment });
  });

  test("cannot be derived from ids, carried past --force, or made up", async () => {
    const { box, coverage } = await planned({ "a.js": "a" }, { receipts: true });
    const [first] = (await box.call("workspace.fullread.read", { segment })).chunks;
    await box.call("workspace.fullread.plan", { receipts: true, force: true });
    const [second] = (await box.call("workspace.read", { refs: [first.id] })).chunks;
    expect(second.receipt).not.toBe(first.receipt);

    expect(
      (await box.refusal("workspace.fullread.ack", { receipt: [second.receipt, first.receipt] })).message,
    ).toContain(first.receipt);
    expect((await coverage()).covered).toBe(0);
    await box.call("workspace.fullread.done", { segment, receipt: [second.receipt] });
  });

  test("make a page come again until its codes are returned", async () => {
    const { box } = await planned({ "a.js": functions(20) }, { receipts: true });
    const read = (receipt = []) => box.call("workspace.fullread.read", { segment, maxBytes: 2000, receipt });
    let page = await read();
    expect(await read()).toEqual(page);
    const delivered = [...page.chunks];
    while (page.more) {
      page = await read(page.chunks.map(({ receipt }) => receipt));
      delivered.push(...page.chunks);
    }
    expect(textByFile(delivered)).toEqual({ "api:a.js": functions(20) });
    await box.refusal("workspace.fullread.done", { segment });
    await box.call("workspace.fullread.done", { segment, receipt: page.chunks.map(({ receipt }) => receipt) });
  });

  test("turned on later reopen what was only served", async () => {
    const { box } = await planned({ "a.js": "a" });
    await readToTheEnd(box);
    await box.call("workspace.fullread.plan", { receipts: true });
    expect((await box.call("workspace.fullread.verify", {})).ok).toBe(false);
    expect(await readToTheEnd(box)).toHaveLength(1);
    expect((await box.call("workspace.fullread.verify", {})).ok).toBe(true);
  });
});

test("plan, read and done killed at random moments leave a state that opens and never over-counts", async () => {
  const { box } = await planned({ "a.js": functions(1500) }, { contextWindow: 20_000 });
  const received = new Set<string>();
  const commands = {
    read: (id: string) => ["read", "--segment", id],
    done: (id: string) => ["done", "--segment", id],
    refresh: () => ["plan", "--refresh"],
    force: () => ["plan", "--force", "--context-window", "20000"],
  };
  // Moments are shares of a whole run, so that they fall inside the work on a machine of any speed.
  const started = performance.now();
  await box.json(["workspace", "fullread", ...commands.refresh()]);
  const wholeRun = performance.now() - started;

  const verb = fc.constantFrom("read", "read", "read", "done", "done", "refresh", "force");
  for (const [name, moment] of fc.sample(fc.tuple(verb, fc.noBias(fc.integer({ min: 55, max: 125 }))), 30)) {
    const { id } = (await box.call("workspace.fullread.next", {})).segment;
    const child = box.spawn(["workspace", "fullread", ...commands[name](id), "--json"]);
    const result = finished(child);
    await Promise.race([result, sleep((wholeRun * moment) / 100)]);
    child.kill("SIGKILL");
    const { status, stdout } = await result;
    if (name === "force" && status === 0) received.clear();
    if (name === "read" && stdout.endsWith("}\n"))
      for (const chunk of JSON.parse(stdout).chunks) received.add(chunk.id);

    const { segments } = JSON.parse(box.read("ws/.auwai/workspace/fullread.json"));
    (await box.call("workspace.fullread.status", {})).segments.forEach(({ status, coverage }, index) => {
      const got = segments[index].files.flatMap(({ chunks }) => chunks).filter((chunk) => received.has(chunk));
      expect(coverage.covered).toBeLessThanOrEqual(got.length);
      if (status === "closed") expect(coverage.covered).toBe(coverage.chunks);
    });
  }
  await readToTheEnd(box);
  expect((await box.call("workspace.fullread.verify", {})).ok).toBe(true);
});
