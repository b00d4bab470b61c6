// An environment on the far side of a link.

import { randomUUID } from "node:crypto";
import { PassThrough, type Readable } from "node:stream";
import { type AgentProcess, type Exit, type Host, pickVariables, type Variables } from "../../../base/index.ts";
import type { RemoteDefinition } from "../definition.ts";
import type { Environment, Launch } from "../environment.ts";
import type { Link } from "./link.ts";

const LOST: Exit = { code: null, signal: "a lost connection" };

export class RemoteEnvironment implements Environment {
  readonly definition: RemoteDefinition;
  readonly link: Link;
  readonly variables: Variables;
  /** Which of a fleet's machines this is. */
  readonly worker: string | null;
  /** Where clones are kept, if not in the usual place. */
  readonly folder: string | null;

  constructor({ env }: Host, definition: RemoteDefinition, link: Link, placement?: { worker: string; folder: string }) {
    this.worker = placement?.worker ?? null;
    this.folder = placement?.folder ?? ("folder" in definition ? definition.folder : null);
    this.definition = definition;
    this.link = link;
    this.variables = pickVariables(env, definition.variables);
  }

  has(program: string): Promise<boolean> {
    return this.link.call("has", { program });
  }

  reservePorts(owner: string): Promise<number> {
    return this.link.call("reservePorts", { owner });
  }

  /** Its variables travel inside the link, so they are in no program's arguments. */
  async start(launch: Launch): Promise<AgentProcess> {
    const { link } = this;
    const id = randomUUID();
    await link.call("start", { id, ...launch, variables: { ...this.variables, ...launch.variables } });
    const [stdin, stdout, stderr] = [link.open(`stdin/${id}`), link.open(`stdout/${id}`), link.open(`stderr/${id}`)];
    let ending: Promise<void> | undefined;
    return {
      stdin: stdin.resume(),
      stdout: incoming(stdout.end()),
      stderr: incoming(stderr.end()),
      exited: link.call("wait", { id }).catch(() => LOST),
      end: () => (ending ??= link.call("end", { id }).catch(() => {})),
    };
  }

  close(): Promise<void> {
    return this.link.close();
  }
}

/** As a process's output, it ends quietly when the link is lost. */
function incoming(stream: Readable): Readable {
  const output = new PassThrough().on("close", () => stream.destroy());
  return stream.on("close", () => output.end()).pipe(output);
}
