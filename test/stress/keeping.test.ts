// Moving a workspace into git's folder, killed before each of its steps, and from one disk to another.
import { mkdtempSync, realpathSync, rmSync, statSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { CheckoutSandbox } from "../support/checkouts.ts";
import { isKilledAt } from "./killing.ts";

/** Git's folder and the worktrees' new place are then on another disk than the checkout. */
function useOtherDisk(box: CheckoutSandbox) {
  const disk = mkdtempSync("/dev/shm/auwai-test-");
  onTestFinished(() => rmSync(disk, { recursive: true }));
  expect(statSync(disk).dev).not.toBe(statSync(box.root).dev);
  box.git(".", "clone", "--quiet", "--bare", "outer", `${disk}/git`);
  rmSync(box.path("outer/.git"), { recursive: true });
  box.git(`${disk}/git`, "config", "core.bare", "false");
  box.write("outer/.git", `gitdir: ${disk}/git\n`);
  box.git("outer", "reset", "--quiet");
}

test.each([
  ["on one disk", () => {}],
  ["across disks", useOtherDisk],
])("a move %s that is killed at any step is finished by the next command", async (_, prepare) => {
  let step = 1;
  for (let wasKilled = true; wasKilled; step++) {
    const box = new CheckoutSandbox();
    box.repo("api");
    await box.json(["persona", "create", "shell", "--command", "sh"]);
    await box.json(["workspace", "init", "outer/ws", "--name", "demo", "--repo", "api", "--persona", "shell"]);
    await box.json(["finding", "post", "Learned"]);
    await box.json(["task", "create", "true"]);
    await box.json(["task", "start", "demo-1", "--wait"]);
    await box.moveWorktreesInto("outer/ws");
    box.write("outer/ws/.auwai/target/worktrees/demo-1/api/draft.txt", "draft");
    box.repo("outer");
    prepare(box);

    wasKilled = await isKilledAt(step, box, ["task", "list"]);
    await box.json(["task", "list"]);
    expect(box.isLink("outer/ws/.auwai"), `step ${step}`).toBe(true);
    box.git("outer", "clean", "-xffd");
    await box.expectWhole();
    expect(realpathSync(box.path("outer/ws/.auwai/target/worktrees/demo-1/api"))).toBe(await box.worktree());
  }
  expect(step).toBeGreaterThan(6);
});
