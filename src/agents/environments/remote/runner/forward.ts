// The `auwai` that an agent finds there. It sends its arguments as one line of JSON, then its input. Each line that
// comes back is a piece of output or, last, the exit status.
import { connect } from "node:net";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";

export type Forwarded = { stream: "stdout" | "stderr"; base64: string } | { status: number };

export async function forwardCall(
  socketPath: string,
  args: readonly string[],
  streams: { stdin: Readable; stdout: Writable; stderr: Writable },
): Promise<number> {
  const socket = connect({ path: socketPath, allowHalfOpen: true }).on("error", () => {});
  socket.write(`${JSON.stringify(args)}\n`);
  // Any other command would swallow the input of the script that calls it.
  if (args[0] === "mcp" || args.some((arg) => /(?:^|=)-$/.test(arg))) streams.stdin.pipe(socket);
  else socket.end();
  try {
    for await (const line of createInterface({ input: socket })) {
      const piece: Forwarded = JSON.parse(line);
      if ("status" in piece) return piece.status;
      await new Promise((written) => streams[piece.stream].write(Buffer.from(piece.base64, "base64"), written));
    }
  } catch {
    // The same as a connection that ends early.
  }
  streams.stderr.write("error: the connection to Auwai was lost\n");
  return 1;
}
