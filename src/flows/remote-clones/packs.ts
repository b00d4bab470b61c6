// Objects travel as one pack. Each side knows what the other has, so nothing is negotiated, and the far side never
// gets to name a ref here.
import { randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";
import type { Environment } from "../../agents/environments/index.ts";
import { localEnvironment } from "../../agents/environments/local/index.ts";
import type { RemoteEnvironment } from "../../agents/environments/remote/index.ts";
import { drain, tail } from "../../agents/runtimes/index.ts";
import { type GitFolder, git, splitLines } from "../../base/git/index.ts";
import { type AgentProcess, AuwaiError } from "../../base/index.ts";

type Side = [environment: Environment, folder: string];

export interface Objects {
  wanted: readonly string[];
  /** What the receiver has already. Those that are unknown here are ignored. */
  had: readonly string[];
}

const UNPACK = {
  send: ["index-pack", "--stdin", "--fix-thin"],
  // Git checks each object, and that all which they lead to is there.
  fetch: ["unpack-objects", "-q", "--strict"],
};

async function presentIn(folder: GitFolder, objects: readonly string[]): Promise<string[]> {
  const ids = objects.filter((id) => /^[\da-f]{40,64}$/.test(id));
  if (ids.length === 0) return [];
  const answers = await git(folder, ["cat-file", "--batch-check=%(objectname)"], `${ids.join("\n")}\n`);
  return splitLines(answers).filter((answer) => !answer.endsWith(" missing"));
}

export async function moveObjects(
  direction: keyof typeof UNPACK,
  here: GitFolder,
  remote: RemoteEnvironment,
  there: string,
  { wanted, had: claimed }: Objects,
): Promise<void> {
  const had = await presentIn(here, claimed);
  const [near, far]: [Side, Side] = [
    [localEnvironment(here.env), here.path],
    [remote, there],
  ];
  const [from, to] = direction === "send" ? [near, far] : [far, near];
  const start = ([environment, cwd]: Side, args: string[]): Promise<AgentProcess> =>
    environment.start({ program: "git", args, cwd, variables: {}, pathFolders: [], marker: randomUUID() });
  const starts = [
    start(from, ["pack-objects", "--quiet", "--revs", "--thin", "--delta-base-offset", "--stdout"]),
    start(to, UNPACK[direction]),
  ];
  try {
    const [packer, unpacker] = (await Promise.all(starts)) as [AgentProcess, AgentProcess];
    const complaints = [packer, unpacker].map(({ stderr }) => text(stderr).catch(() => ""));
    packer.stdin.end([...wanted, ...had.map((id) => `^${id}`), ""].join("\n"));
    packer.stdout.pipe(unpacker.stdin);
    unpacker.stdout.resume();
    // The receiver checks the pack's own sum, so its word is enough.
    // The runner remembers a process until it is ended, and a long session has thousands of these.
    if ((await unpacker.exited).code === 0) return void (from === far ? packer : unpacker).end();
    await packer.end();
    await drain(packer.stdout);
    const cause = tail((await Promise.all(complaints)).join("")).trim();
    throw (
      remote.link.lost ??
      new AuwaiError(
        "environment_failed",
        `commits could not be exchanged with ${remote.link.name}: ${cause}`,
        "check the free space on both sides, then try again",
      )
    );
  } catch (error) {
    for (const started of await Promise.allSettled(starts))
      if (started.status === "fulfilled") await started.value.end();
    throw error;
  }
}
