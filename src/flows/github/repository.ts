import * as z from "zod";
import { type Client, unlessAbsent } from "./client.ts";
import { isRepositoryName, readRepositoryName } from "./names.ts";
import { siteOf } from "./server.ts";

export interface Repository {
  host: string;
  /** As it is now, which may not be the name that was asked for. */
  name: string;
  /** It outlasts renames. */
  githubId: number | undefined;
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
const linked = z.array(z.object({ html_url: z.string().nullish() }));

/** A gateway may pass only the routes for issues and pull requests. The link of any issue then tells who it is. */
export async function fetchRepository(client: Client, name: string): Promise<Repository> {
  const found = await client.get(`/repos/${name}`, answer).catch(unlessAbsent);
  const page =
    found ?? (await client.get(`/repos/${name}/issues?state=all&per_page=1`, linked).catch(unlessAbsent))?.[0];
  const shown = readRepositoryName(page?.html_url ?? "");
  return {
    host: shown?.host ?? siteOf(client.server.url),
    name: found?.full_name ?? shown?.name ?? name,
    githubId: found?.id,
    parent: found?.parent?.full_name,
  };
}
