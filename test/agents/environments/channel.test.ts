import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { finished } from "node:stream/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { Channel, SOCKET_SETTINGS } from "../../../src/agents/environments/fleet/channel.ts";

test("a channel delivers every byte once and in order, however often its connection is cut", async () => {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0, ...SOCKET_SETTINGS });
  onTestFinished(() => server.close());
  await once(server, "listening");
  const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 99 }), fc.integer({ min: 1, max: 900_000 })), {
    minLength: 1,
  });
  const cuts = fc.array(fc.integer({ min: 1, max: 4 }), { maxLength: 6 });

  const property = fc.asyncProperty(sizes, cuts, async (lengths, messagesBeforeCut) => {
    const [near, echo] = [new Channel(), new Channel()];
    server.removeAllListeners("connection").on("connection", (socket) => echo.attach(socket));
    echo.pipe(echo);
    let isOver = false;
    const connect = () => {
      let left = messagesBeforeCut.pop() ?? Number.POSITIVE_INFINITY;
      const socket = new WebSocket(`ws://127.0.0.1:${server.address().port}`, SOCKET_SETTINGS);
      socket.on("open", () => near.attach(socket)).on("error", () => {});
      socket.on("message", () => --left === 0 && socket.terminate()).on("close", () => isOver || connect());
    };
    connect();

    const [sent, received] = [lengths.map((length) => randomBytes(length)), []];
    near.on("data", (bytes) => received.push(bytes));
    for (const bytes of sent) near.write(bytes);
    await finished(near.end(), { writable: false });
    isOver = true;
    for (const each of [near, echo]) each.destroy();
    expect(Buffer.concat(received).equals(Buffer.concat(sent))).toBe(true);
  });
  await fc.assert(property, { numRuns: 15 });
});
