import { randomUUID } from "node:crypto";

const sessions = new Map();

export function createSessionToken(user) {
  const token = randomUUID();
  sessions.set(token, { user, createdAt: Date.now() });
  return token;
}

export function userOfSessionToken(token) {
  const session = sessions.get(token);
  return session?.user;
}
