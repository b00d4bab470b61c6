import { createSessionToken, userOfSessionToken } from "./sessions.js";

const orders = new Map([["customer", ["teapot", "two cups"]]]);

export function handle({ path, token, user }) {
  if (path === "/sign-in") return { status: 200, body: createSessionToken(user) };

  const signedIn = userOfSessionToken(token);
  if (!signedIn) return { status: 401 };
  if (path === "/orders") return { status: 200, body: orders.get(signedIn) ?? [] };
  return { status: 404 };
}
