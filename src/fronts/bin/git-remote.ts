// git-remote-auwai: lets git fetch from and push to `auwai::ENVIRONMENT:/PATH`. See gitremote-helpers(7).
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readSync } from "node:fs";
import { finished } from "node:stream/promises";
import { environmentsOf, withEnvironment } from "../../agents/environments/index.ts";
import { createHost, toAuwaiError } from "../../base/index.ts";
import { parseAddress } from "../../workspace/index.ts";

/** Byte by byte, since what follows the last command is git's own protocol. */
function readCommand(): string {
  const [byte, bytes] = [Buffer.alloc(1), [] as number[]];
  while (readSync(0, byte) === 1 && byte[0] !== 0x0a) bytes.push(byte[0] as number);
  return String(Buffer.from(bytes));
}

async function main(): Promise<number> {
  const host = createHost({ cwd: process.cwd(), env: process.env });
  const { env, path } = parseAddress(process.argv[3] ?? "");
  if (readCommand() === "capabilities") process.stdout.write("connect\n\n");
  const service = /^connect git-(upload-pack|receive-pack)$/.exec(readCommand())?.[1];
  if (!service) return 0;
  return withEnvironment(host, environmentsOf(host).get(env), async (environment) => {
    const launch = { program: "git", args: [service, "--", path], cwd: "/", variables: {}, pathFolders: [] };
    const git = await environment.start({ ...launch, marker: randomUUID() });
    process.stdout.write("\n");
    process.stdin.pipe(git.stdin);
    git.stdout.pipe(process.stdout);
    git.stderr.pipe(process.stderr);
    const [{ code }] = await Promise.all([git.exited, finished(git.stdout), once(git.stderr, "close")]);
    return code ?? 1;
  });
}

void main()
  .catch((error) => {
    process.stderr.write(`fatal: ${toAuwaiError(error).message}\n`);
    return 1;
  })
  .then((status) => process.stdout.write("", () => process.exit(status)));
