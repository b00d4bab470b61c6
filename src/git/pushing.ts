// Publishing a branch. Nothing here forces a push, or moves a ref that the user reads.
import { AuwaiError } from "../base/errors.ts";
import { maskSecrets } from "../base/secrets.ts";
import { resolveCommit } from "./refs.ts";
import { askGit, type GitFolder, gitComplaint, splitLines, tryGit } from "./run.ts";

function setting(folder: GitFolder, key: string): Promise<string | undefined> {
  return askGit(folder, ["config", "--get", key]);
}

/** The remote that the user has told git to push to, in place of the one that `branch` follows. */
export async function preferredPushRemote(folder: GitFolder, branch: string): Promise<string | undefined> {
  return (await setting(folder, `branch.${branch}.pushRemote`)) ?? setting(folder, "remote.pushDefault");
}

/** What a branch is called on the remote that it follows. */
export async function upstreamName(folder: GitFolder, branch: string): Promise<string> {
  return (await setting(folder, `branch.${branch}.merge`))?.replace(/^refs\/heads\//, "") ?? branch;
}

/** As written, then as `insteadOf` rewrites it: either may be the one that names the repository. */
export async function remoteUrls(folder: GitFolder, remote: string, use: "fetch" | "push"): Promise<string[]> {
  const urls = await Promise.all([
    use === "push" ? setting(folder, `remote.${remote}.pushurl`) : undefined,
    setting(folder, `remote.${remote}.url`),
    askGit(folder, ["remote", "get-url", ...(use === "push" ? ["--push"] : []), "--", remote]),
  ]);
  return urls.flatMap((url) => url ?? []);
}

async function overNetwork(folder: GitFolder, doing: string, args: readonly string[]): Promise<string> {
  const result = await tryGit(folder, args);
  if (result.status === 0) return result.stdout;
  // A server gives its reasons on lines of its own, before git's.
  const reasons = result.stderr.match(/^(?:remote: +\S| ! ).*/gm) ?? [];
  const said = [gitComplaint(result), ...reasons].join("\n").replace(/(:\/\/)[^/@\s]+@/g, "$1");
  const hint = "check that git can do that without a prompt (gh auth setup-git), then run the same command again";
  throw new AuwaiError("failed", maskSecrets(`could not ${doing} in ${folder.path}: ${said}`), hint);
}

/** The tip of a branch on a remote, with its history fetched. Undefined when there is no such branch. */
export async function remoteTip(folder: GitFolder, remote: string, branch: string): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  const listing = await overNetwork(folder, `reach ${remote}`, ["ls-remote", "--", remote, ref]);
  const tip = splitLines(listing)
    .find((line) => line.endsWith(`\t${ref}`))
    ?.split("\t")[0];
  if (tip && !(await resolveCommit(folder, tip))) {
    const options = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
    await overNetwork(folder, `fetch from ${remote}`, ["fetch", ...options, "--refmap=", "--", remote, ref]);
  }
  return tip;
}

/** The remote refuses unless that is a fast-forward. No tag goes along, whatever the user's settings say. */
export async function pushCommit(folder: GitFolder, remote: string, commit: string, branch: string): Promise<void> {
  const options = ["--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
  await overNetwork(folder, `push to ${remote}`, ["push", ...options, "--", remote, `${commit}:refs/heads/${branch}`]);
}
