// The program that Auwai sends to a container or an SSH host. With arguments, it is the `auwai` that agents call there.
import { delimiter, dirname } from "node:path";
import { type Boot, forwardCall, serveLink } from "../../agents/environments/remote/runner/index.ts";

/** From the script that received it. */
declare const runnerBoot: Boot;

const [socket, ...args] = process.argv.slice(2);
if (socket) {
  void forwardCall(socket, args, process).then((status) => process.exit(status));
} else {
  const stop = new AbortController();
  for (const event of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(event, () => stop.abort());
  // Whatever goes wrong, no agent is left running.
  process.on("uncaughtException", (error) => {
    console.error(error);
    stop.abort();
  });
  process.stderr.on("error", () => {});
  const env = { ...process.env, PATH: [process.env.PATH, dirname(process.execPath)].join(delimiter) };
  void serveLink(process.stdin, process.stdout, env, runnerBoot, stop.signal).finally(() => process.exit());
}
