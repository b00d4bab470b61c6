import { describeExit } from "../../base/index.ts";
import { recordStream } from "./output.ts";
import type { Runtime } from "./runtime.ts";

/** The status by which a program says "try again later". */
const EX_TEMPFAIL = 75;

/** Any program: the prompt is its standard input, and exit status 0 ends its turn. */
export const commandRuntime: Runtime = {
  launch: ({ agent: { program, args } }) => ({ program, args, variables: {} }),
  async converse(process, turn) {
    const streams = [recordStream(process, "stdout", turn), recordStream(process, "stderr", turn)];
    process.stdin.end(turn.prompt);
    turn.received();
    const exit = await process.exited;
    await process.end();
    const [stdout = "", stderr] = await Promise.all(streams.map((lastWords) => lastWords()));
    if (exit.code === 0) return { outcome: "review", summary: stdout };
    const outcome = exit.code === EX_TEMPFAIL ? "limit" : "failed";
    return { outcome, summary: `the command ${describeExit(exit)}\n${stderr || stdout}`.trim() };
  },
};
