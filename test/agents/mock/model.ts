// A stand-in for a model's API on loopback. It plays a script, and keeps what it was sent.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** What the model was sent, in no vendor's terms. */
export interface Conversation {
  model: string;
  system: string;
  /** The user's messages and the model's own, in order. */
  messages: string[];
  /** Of the tool calls so far. */
  results: string[];
  tools: string[];
}

export type Action =
  | { write: string; content: string }
  | { read: string }
  | { shell: string }
  | { server: string; tool: string; input: object };

export type Step = Action | { say: string };
export type Reply = { say: string } | { id: string; name: string; input: object; namespace?: string };
export type Script = (conversation: Conversation) => Step | Promise<Step>;

/** One vendor's API, and the tools of the agent that calls it. */
export interface Dialect {
  path: RegExp;
  read(body, url: string): Conversation;
  /** Agents also call the model on the side, for titles and the like. Those calls get no step of the script. */
  isTurn(conversation: Conversation, body): boolean;
  call(action: Action, conversation: Conversation): { name: string; input: object; namespace?: string };
  /** The server-sent events of one reply. */
  events(reply: Reply, conversation: Conversation): Array<{ type?: string } | string>;
}

/** What every call claims to have used. */
export const USED = { input: 1000, output: 50 };

export async function startModel(dialect: Dialect, script: Script) {
  const turns: Conversation[] = [];
  const server = createServer(async (request, response) => {
    if (request.method !== "POST" || !dialect.path.test(request.url)) return void response.writeHead(404).end();
    const body = await json(request);
    const conversation = dialect.read(body, request.url);
    const isTurn = dialect.isTurn(conversation, body);
    if (isTurn) turns.push(conversation);
    const id = `call_${turns.length}`;
    const step = isTurn ? await script(conversation) : { say: "Side call" };
    const reply = "say" in step ? step : { id, ...dialect.call(step, conversation) };

    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of dialect.events(reply, conversation)) {
      const name = event.type ? `event: ${event.type}\n` : "";
      response.write(`${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    turns,
    close: () => void server.close().closeAllConnections(),
  };
}

/** The text in a string, a block or a list of blocks. */
export function textOf(content): string {
  return typeof content === "string"
    ? content
    : [content ?? []]
        .flat()
        .map((block) => block.text ?? "")
        .join("\n");
}
