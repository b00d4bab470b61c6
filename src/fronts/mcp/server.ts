// The MCP server, for any transport.
import {
  CLIENT_INFO_META_KEY,
  type Implementation,
  ProtocolError,
  ProtocolErrorCode,
  type RequestId,
  Server,
  type ServerContext,
  type Transport,
} from "@modelcontextprotocol/server";
import { packageVersion, shorten } from "../../base/index.ts";
import { limitsOf } from "../../flows/setup/index.ts";
import { type Caller, roleOf } from "../../ops/index.ts";
import { answer } from "./answer.ts";
import { instructionsFor } from "./instructions.ts";
import { definitionOf, offersFor } from "./offer.ts";

export interface ServerOptions extends Pick<Caller, "cwd" | "env" | "warn"> {
  /** The one workspace to serve. Without it, calls may name one. */
  workspace?: string | undefined;
  /** The largest reply. By default it depends on the client. */
  maxBytes?: number | undefined;
  /** Ends what calls have left running, such as a check. */
  shutdown?: AbortSignal;
  /** For a transport that takes one request, and closes before its reply is out: resolves once the reply has left, and rejects if it cannot. */
  flushed?(): Promise<void>;
  /** Is given each call as it starts. A call may outlast its reply. */
  track?(call: Promise<unknown>): void;
  /** How long a call may take before it is answered anyway. */
  patienceMs?: number;
}

/** OpenCode gives up on a call after 60 s. */
const PATIENCE_MS = 45_000;

/** A server for one connection. Source counts as read when the transport's `send` of its reply resolves. */
export function createServer(options: ServerOptions): Server {
  const { cwd, env, warn, workspace, maxBytes, shutdown, flushed, track, patienceMs = PATIENCE_MS } = options;
  const role = roleOf({ cwd, env });
  const offers = offersFor(role, workspace !== undefined);
  const server = new WatchedServer(
    { name: "auwai", version: packageVersion() },
    { capabilities: { tools: {} }, instructions: instructionsFor(role) },
  );

  server.setRequestHandler("tools/list", () => ({ tools: offers.map(definitionOf) }));
  server.setRequestHandler("tools/call", ({ params }, context) => {
    const offer = offers.find(({ tool }) => tool.name === params.name);
    if (!offer) {
      const names = offers.map(({ tool }) => tool.name).join(", ");
      const message = `there is no tool ${shorten(params.name, 100)} for you; yours are ${names}`;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
    }
    const { id, signal } = context.mcpReq;
    const exchange = {
      caller: { cwd, env, warn, interruption: () => AbortSignal.any(shutdown ? [signal, shutdown] : [signal]) },
      offers,
      workspace,
      bounds: limitsOf(clientOf(server, context)?.name, maxBytes),
      patienceMs,
      track,
      written: flushed ?? (() => server.resultSent(id, signal)),
    };
    return answer(exchange, offer, params.arguments ?? {});
  });
  return server;
}

/** Since the revision of 2026-07-28 a client names itself in each request, and before that in the handshake. */
function clientOf(server: Server, { mcpReq }: ServerContext): Implementation | undefined {
  const envelope: { [CLIENT_INFO_META_KEY]?: Implementation } = mcpReq.envelope ?? {};
  return envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
}

/** The SDK sends what a handler returns, and does not tell it how that went. */
class WatchedServer extends Server {
  readonly #waiting = new Map<RequestId, (sending: Promise<void>) => void>();

  override connect(transport: Transport): Promise<void> {
    const send = transport.send.bind(transport);
    transport.send = (message, options) => {
      const sending = send(message, options);
      if ("result" in message) this.#waiting.get(message.id)?.(sending);
      return sending;
    };
    return super.connect(transport);
  }

  /** Rejects if the write fails, or the request is cancelled or its connection closed before the write ends. */
  resultSent(id: RequestId, cancelled: AbortSignal): Promise<void> {
    return new Promise<void>((resolve, reject) => {
      const giveUp = (): void => reject(new Error("the client did not wait for the reply"));
      if (cancelled.aborted) giveUp();
      cancelled.addEventListener("abort", giveUp);
      this.#waiting.set(id, (sending) => sending.then(resolve, reject));
    }).finally(() => this.#waiting.delete(id));
  }
}
