// The programs that a link has started.
import type { Duplex } from "node:stream";
import type { AgentProcess, Exit, Variables } from "../../../../base/index.ts";
import type { Environment, Launch } from "../../environment.ts";
import { localEnvironment } from "../../local/index.ts";

export class Processes {
  readonly #here: Environment;
  readonly #started = new Map<string, AgentProcess>();

  readonly calls = {
    has: ({ program }: { program: string }): Promise<boolean> => this.#here.has(program),
    reservePorts: ({ owner }: { owner: string }): Promise<number> => this.#here.reservePorts(owner),
    start: async ({ id, ...launch }: Launch & { id: string }): Promise<void> => {
      const process = await this.#here.start(launch);
      // Node drops the output of a process that has ended, unless somebody is listening.
      for (const stream of [process.stdout, process.stderr]) stream.on("readable", keepWaiting);
      this.#started.set(id, process);
    },
    wait: async ({ id }: { id: string }): Promise<Exit> =>
      this.#started.get(id)?.exited ?? { code: null, signal: null },
    end: async ({ id }: { id: string }): Promise<void> => {
      await this.#started.get(id)?.end();
      this.#started.delete(id);
    },
  };

  constructor(env: Variables) {
    this.#here = localEnvironment(env);
  }

  connect(id: string, name: string, stream: Duplex): void {
    const process = this.#started.get(id);
    if (process && (name === "stdout" || name === "stderr"))
      process[name].off("readable", keepWaiting).pipe(stream.resume());
    else if (process && name === "stdin")
      stream
        .on("close", () => process.stdin.end())
        .on("end", () => stream.end())
        .pipe(process.stdin);
    else stream.destroy();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#started.values()].map((process) => process.end()));
    await this.#here.close();
  }
}

function keepWaiting(): void {}
