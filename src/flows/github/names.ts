// How repositories and issues are spelt: by people, in URLs, and in git remotes.
import { AuwaiError } from "../../base/index.ts";

export const PUBLIC_HOST = "github.com";

export interface RepositoryName {
  /** Of the web site. Undefined when only OWNER/REPO was given. */
  host: string | undefined;
  /** OWNER/REPO */
  name: string;
}

/** OWNER/REPO#NUMBER. A link never leaves its host, so it names none. */
export type IssueRef = `${string}#${number}`;

const NAME = /^\w[\w-]{0,99}\/(?!\.{1,2}$)[\w.-]{1,100}$/;
const HOST = /^[a-z\d.-]+(?::\d+)?$|^\[[\da-f:]+\](?::\d+)?$/;

export function isRepositoryName(text: string): boolean {
  return NAME.test(text);
}

/** OWNER/REPO, HOST/OWNER/REPO, the URL of any page of a repository, or a URL to clone it from. */
export function readRepositoryName(text: string): RepositoryName | undefined {
  const bare = text.replace(/\/$/, "").replace(/\.git$/, "");
  if (isRepositoryName(bare)) return { host: undefined, name: bare };
  const url = URL.parse(text.includes("://") ? text : withScheme(text));
  if (!url) return undefined;
  const name = url.pathname
    .split("/")
    .slice(1, 3)
    .join("/")
    .replace(/\.git$/, "");
  const host = (url.protocol.startsWith("http") ? url.host : url.hostname).toLowerCase();
  if (!HOST.test(host) || !isRepositoryName(name)) return undefined;
  return { host: host.replace(/^(?:www|ssh)\.(?=github\.com$)/, ""), name };
}

function withScheme(text: string): string {
  if (/^[^/]+:/.test(text)) return `ssh://${text.replace(":", "/")}`;
  return /^[\w-]+\.[\w.-]+\//.test(text) ? `https://${text}` : "";
}

/** The error leaves the text out, since a URL may hold a password. */
export function parseRepositoryName(text: string): RepositoryName {
  const parsed = readRepositoryName(text);
  if (parsed) return parsed;
  throw new AuwaiError("bad_value", "that is not the name of a repository", "give OWNER/REPO, or the repository's URL");
}

export function isSameName(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

export function ownerOf(name: string): string {
  return name.split("/")[0] as string;
}

export function refOf(name: string, number: number): IssueRef {
  return `${name}#${number}`;
}

export function splitRef(ref: IssueRef): { name: string; number: number } {
  const [name = "", number] = ref.split("#");
  return { name, number: Number(number) };
}

/** From an issue's address on the web site or in the API. */
export function refFromUrl(url: string): IssueRef | undefined {
  const [, name = "", number] = /\/([^/]+\/[^/]+)\/(?:issues|pull)\/(\d{1,15})\/?$/.exec(url) ?? [];
  return isRepositoryName(name) ? refOf(name, Number(number)) : undefined;
}

export function issueUrl({ host, name }: { host: string; name: string }, number: number): string {
  return `https://${host}/${name}/issues/${number}`;
}
