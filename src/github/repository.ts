import * as z from "zod";
import type { Client } from "./client.ts";
import { isRepositoryName, readRepositoryName } from "./names.ts";
import { siteOf } from "./server.ts";

export interface Repository {
  host: string;
  /** As it is now, which may not be the name that was asked for. */
  name: string;
  /** It outlasts renames. */
  githubId: number;
  /** The repository that it is a fork of. */
  parent: string | undefined;
}

const fullName = z.string().refine(isRepositoryName, "is not OWNER/REPO");
const answer = z.object({
  id: z.int(),
  full_name: fullName,
  html_url: z.string().nullish(),
  parent: z.object({ full_name: fullName }).nullish(),
});

export async function fetchRepository(client: Client, name: string): Promise<Repository> {
  const { id, full_name, html_url, parent } = await client.get(`/repos/${name}`, answer);
  const host = readRepositoryName(html_url ?? "")?.host ?? siteOf(client.server.url);
  return { host, name: full_name, githubId: id, parent: parent?.full_name };
}
