import { execFileSync } from "node:child_process";
import { describe, expect, onTestFinished, test } from "vitest";
import { TaskSandbox } from "../../support/tasks.ts";

const sh = (box, line: string) => execFileSync("sh", ["-ec", line], { cwd: box.root, env: box.env, stdio: "pipe" });

/** Gives what takes the passphrase off the key, or hands it to the key's agent. */
const SIGNERS = {
  ssh(box, passphrase: string) {
    sh(box, `ssh-keygen -q -t ed25519 -N '${passphrase}' -f key; echo "* $(cat key.pub)" > signers`);
    const settings = {
      "gpg.format": "ssh",
      "user.signingKey": box.path("key"),
      "gpg.ssh.allowedSignersFile": box.path("signers"),
    };
    for (const setting of Object.entries(settings)) box.git("api", "config", ...setting);
    return () => sh(box, `ssh-keygen -q -p -P '${passphrase}' -N '' -f key`);
  },
  gpg(box, passphrase: string) {
    const gpg = `gpg --batch --pinentry-mode loopback --passphrase '${passphrase}'`;
    sh(box, `${gpg} --quick-generate-key 'User <user@example.invalid>' ed25519; gpgconf --reload gpg-agent`);
    onTestFinished(() => void sh(box, "gpgconf --kill gpg-agent"));
    return () => sh(box, `echo | ${gpg} --clearsign`);
  },
};

describe.each(["ssh", "gpg"])("where the user signs with %s", (format) => {
  async function signing(passphrase = "") {
    const box = await TaskSandbox.create();
    const unlock = SIGNERS[format](box, passphrase);
    const start = box.git("api", "rev-parse", "main");
    box.git("api", "config", "commit.gpgSign", "true");
    return { box, unlock, verdicts: () => box.git("api", "log", "--format=%G?", `${start}..main`).split("\n") };
  }

  test("every commit that reaches the base is signed: work, merges, resolutions, squashes and reverts", async () => {
    const { box, verdicts } = await signing();
    const [a, b, c] = [await box.done("echo 1 > a"), await box.done("echo 2 > a"), await box.done("touch c")];
    const both = await box.task("echo 3 > a", { dependsOn: [a, b] });
    await box.run(both, { resolve: true });
    await box.call("task.complete", { id: both });
    await box.call("task.merge", { id: c, squash: true });
    await box.call("task.merge", { id: both });
    await box.call("task.revert", { id: c });
    await box.call("task.complete", { id: c });
    await box.call("task.merge", { id: c });
    await box.call("task.revert", { id: c });
    expect([box.files("main"), new Set(verdicts())]).toEqual([["README.md", "a"], new Set("G")]);
  });

  test("a locked key pauses the task with its work kept, and refuses a merge", async () => {
    const { box, unlock, verdicts } = await signing("made-up");
    box.git("api", "config", "commit.gpgSign", "false");
    const earlier = await box.done("touch earlier");
    box.git("api", "config", "commit.gpgSign", "true");
    const id = await box.task("touch a");
    const { active } = await box.call("workspace.run", { autoComplete: true });
    expect(active).toMatchObject([{ id, reason: "signing", problem: { message: expect.stringContaining("ssh-add") } }]);
    expect(await box.changed(id)).toEqual(["api:a"]);
    expect((await box.refusal("task.merge", { id: earlier, squash: true })).message).toContain("cannot sign");

    unlock();
    await box.call("task.complete", { id });
    await box.call("task.merge", { id });
    expect([verdicts(), box.git("api", "log", "-1", "--format=%s")]).toEqual([["G"], "touch a"]);
  });
});

test("a signer that never answers is ended", async () => {
  const box = await TaskSandbox.create();
  box.hook("signer", "exec sleep 600");
  box.git("api", "config", "gpg.program", box.path("signer"));
  box.git("api", "config", "commit.gpgSign", "true");
  const { reason, lastAttempt } = await box.run(await box.task("touch a"));
  expect([reason, lastAttempt.summary]).toEqual(["signing", expect.stringContaining("gave no answer")]);
});
