// A connection to Auwai's runner on another machine, through any program that gives a shell there. The runner is sent
// anew each time, so nothing is installed and the two ends are never of different releases.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type ClientHttp2Session, type ClientHttp2Stream, connect } from "node:http2";
import { setTimeout as sleep } from "node:timers/promises";
import { AuwaiError, messageOf, systemCode } from "../base/errors.ts";
import type { Variables } from "../base/host.ts";
import { packageFile } from "../base/package.ts";
import type { Command } from "../base/processes.ts";
import { Unreachable } from "./environment.ts";
import type { Calls } from "./runner/server.ts";
import { openWire, WIRE_SETTINGS } from "./wire.ts";

export const CONNECT_MS = 12_000;
const PATIENCE_MS = 12_000;
const CLOSE_MS = 6000;
const MAX_REPLY_BYTES = 2 ** 25;
const COMPLAINT_LENGTH = 2000;
const READY = "auwai-runner-ready";

type Input<Name extends keyof Calls> = Parameters<Calls[Name]>[0];
type Reply<Name extends keyof Calls> = Awaited<ReturnType<Calls[Name]>>;

/** It is read by `sh` from its input, so it passes through no login shell's quoting. */
function bootScript(length: number): string {
  const program = `process.stdin.on("readable", function take() {
    const source = process.stdin.read(${length});
    if (!source) return;
    process.stdin.off("readable", take);
    globalThis.runnerSource = source;
    new Function("require", source)(require);
  }); console.log("${READY}")`;
  // A shell without a terminal often lacks what the user's profile adds to the PATH.
  return `{ command -v node >/dev/null || { found=$("\${SHELL:-sh}" -lc 'echo "PATH=$PATH"' </dev/null 2>/dev/null) && export PATH="\${found##*PATH=}"; }
  command -v node >/dev/null || { echo "node is not on the PATH there" >&2; exit 127; }
  exec node -e '${program}'; }\n`;
}

export class Link {
  /** Set once the connection has gone. */
  lost: Unreachable | undefined;
  /** It went by falling silent, so another try would only be waited for. */
  timedOut = false;
  readonly name: string;
  readonly #shell: ChildProcessWithoutNullStreams;
  readonly #session: ClientHttp2Session;
  readonly #closed: Promise<unknown>;

  /** `shell` starts `sh` in the environment `name`. */
  static async open(name: string, shell: Command, env: Variables, timeoutMs = CONNECT_MS): Promise<Link> {
    const source = readFileSync(packageFile("dist/runner.js"));
    // In a group of its own, so that Ctrl-C lets its caller wind down first.
    const child = spawn(shell.program, shell.args, { env, detached: true });
    let [greeting, complaint] = ["", ""];
    child.stderr.setEncoding("utf8").on("data", (text) => {
      complaint = (complaint + text).slice(-COMPLAINT_LENGTH);
    });
    child.stdin.on("error", () => {}).write(bootScript(source.length));
    let timer: NodeJS.Timeout | undefined;
    try {
      await new Promise<void>((ready, fail) => {
        timer = setTimeout(() => fail(new Error(`no answer in ${Math.round(timeoutMs / 1000)} s`)), timeoutMs);
        child
          .once("error", fail)
          .once("close", (status) => fail(new Error(`${shell.program} exited with status ${status}`)));
        // A profile may print anything before the runner does.
        child.stdout.on("data", function take(bytes) {
          greeting = (greeting + bytes).slice(-COMPLAINT_LENGTH);
          if (!greeting.endsWith(`${READY}\n`)) return;
          child.stdout.off("data", take).pause();
          ready();
        });
      });
    } catch (error) {
      child.kill("SIGKILL");
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      if (systemCode(error) === "ENOENT") throw missingProgram(name, shell.program);
      throw unreachable(name, complaint.trim() || greeting.trim() || messageOf(error));
    } finally {
      clearTimeout(timer);
    }
    child.stdin.write(source);
    complaint = "";
    return new Link(name, child, () => complaint.trim());
  }

  private constructor(name: string, shell: ChildProcessWithoutNullStreams, complaint: () => string) {
    this.name = name;
    this.#shell = shell;
    this.#closed = once(shell, "exit").catch(() => {});
    const lose = (why: string): void => {
      this.lost ??= new Unreachable(
        `the connection to ${name} was lost${why && `: ${why}`}`,
        `auwai env check ${name}`,
      );
      this.#session.destroy();
      shell.kill("SIGKILL");
    };
    const wire = openWire(shell.stdout, shell.stdin, PATIENCE_MS, () => {
      this.timedOut = true;
      lose(`no answer in ${PATIENCE_MS / 1000} s`);
    });
    this.#session = connect("http://runner", { createConnection: () => wire.socket, settings: WIRE_SETTINGS });
    this.#session.on("connect", wire.keepAlive).on("error", () => lose(complaint()));
    shell.stdout.prependOnceListener("end", () => lose(complaint()));
    shell.once("exit", () => lose(complaint()));
  }

  /** An agent can tamper with the runner, so whoever acts on a reply here must check it first. */
  async call<Name extends keyof Calls>(name: Name, input: Input<Name>): Promise<Reply<Name>> {
    const stream = this.open(`call/${name}`);
    stream.end(JSON.stringify(input));
    const pieces: Buffer[] = [];
    let reply: { result: Reply<Name>; error?: Pick<AuwaiError, "message" | "hint"> };
    try {
      let size = 0;
      for await (const piece of stream) {
        pieces.push(piece);
        size += piece.length;
        if (size > MAX_REPLY_BYTES) throw new Error("its reply is too long");
      }
      reply = JSON.parse(String(Buffer.concat(pieces)));
    } catch (error) {
      await Promise.race([this.#closed, sleep(100)]);
      throw this.lost ?? unreachable(this.name, messageOf(error));
    }
    if (!reply.error) return reply.result;
    throw new AuwaiError("failed", `in ${this.name}: ${reply.error.message}`, String(reply.error.hint));
  }

  /** A stream in both directions. If the link is lost, it closes. */
  open(path: string): ClientHttp2Stream {
    if (this.lost) throw this.lost;
    if (this.#session.destroyed || this.#session.closed) throw unreachable(this.name, "the connection has closed");
    return this.#session.request({ ":method": "POST", ":path": `/${path}` }).on("error", () => {});
  }

  /** The runner ends all that it started when its input closes. */
  async close(): Promise<void> {
    this.#shell.stdin.end();
    await Promise.race([this.#closed, sleep(CLOSE_MS, undefined, { ref: false })]);
    this.#session.destroy();
    this.#shell.kill("SIGKILL");
    for (const stream of [this.#shell.stdout, this.#shell.stderr]) stream.destroy();
  }
}

export function unreachable(name: string, cause: string): Unreachable {
  return new Unreachable(`cannot reach the environment ${name}: ${cause}`, `mend that, then: auwai env check ${name}`);
}

export function missingProgram(name: string, program: string): Unreachable {
  return new Unreachable(`the environment ${name} needs ${program}, which is not on the PATH`, `install ${program}`);
}
