// The token. It arrives in the address once, and is then kept for this origin: unlike a cookie, for this port alone.
import { storedText } from "../ui/store.ts";

export const token = storedText("auwai.token");

/** Keeps a token only if the server takes it, so that an old link signs nobody out. */
export async function signIn(candidate: string): Promise<boolean> {
  const { ok } = await fetch("/api/jobs", { headers: { Authorization: `Bearer ${encodeURI(candidate)}` } });
  if (ok) token.set(candidate);
  return ok;
}

export async function signInFromAddress(): Promise<void> {
  const url = new URL(location.href);
  const fragment = new URLSearchParams(url.hash.slice(1).replaceAll("+", "%2B"));
  const given = fragment.get("token") ?? url.searchParams.get("token");
  const ticket = fragment.get("ticket");
  if (given === null && ticket === null) return;
  // The address changes last, so that a reload in between loses nothing.
  await (given ? signIn(given) : redeem(ticket)).catch(() => {});
  url.hash = "";
  url.searchParams.delete("token");
  history.replaceState(null, "", url);
}

async function redeem(ticket: string | null): Promise<void> {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(ticket) };
  const response = await fetch("/ticket", request);
  if (response.ok) token.set((await response.json()).token);
}
