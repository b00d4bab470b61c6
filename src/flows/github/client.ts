// GitHub's REST API: checked answers, whole lists, and waiting out rate limits.
import { Octokit } from "@octokit/core";
import { paginateRest } from "@octokit/plugin-paginate-rest";
import { throttling } from "@octokit/plugin-throttling";
import type * as z from "zod";
import { AuwaiError, check, type Host, packageVersion, parseJson } from "../../base/index.ts";
import { explain, isRefusal, markRateLimits } from "./refusals.ts";
import { type Server, serverAt } from "./server.ts";
import { transportTo } from "./transport.ts";

export const PAGE_SIZE = 100;
const MAX_WAIT_SECONDS = 120;
const MAX_WAITS = 3;

type Query = Record<string, string | undefined>;

export async function connect(host: Host, url: string): Promise<Client> {
  return new Client(host, await serverAt(host, url));
}

export class Client {
  readonly server: Server;
  /** By the server's clock. Both are as of its latest answer. */
  now = new Date();
  remainingRequests = Number.POSITIVE_INFINITY;
  readonly #reader: Octokit & ReturnType<typeof paginateRest>;
  /** Writes are two for a repository at most, so they are neither paced nor repeated. */
  readonly #writer: Octokit;

  constructor({ warn }: Host, server: Server) {
    this.server = server;
    const options = {
      baseUrl: server.url,
      userAgent: `auwai/${packageVersion()}`,
      request: { fetch: transportTo(server), log: { warn } },
    };
    let announcedUntil = 0;
    const shouldWait = (seconds: number, _options: unknown, _octokit: unknown, waits: number): boolean => {
      if (seconds > MAX_WAIT_SECONDS || waits >= MAX_WAITS) return false;
      if (Date.now() >= announcedUntil) warn(`GitHub's rate limit was reached; waiting ${Math.ceil(seconds)} s`);
      announcedUntil = Date.now() + seconds * 1000;
      return true;
    };
    const throttle = { onRateLimit: shouldWait, onSecondaryRateLimit: shouldWait };
    this.#reader = new (Octokit.plugin(markRateLimits, throttling, paginateRest))({ ...options, throttle });
    this.#writer = new Octokit(options);
    for (const octokit of [this.#reader, this.#writer]) {
      octokit.hook.after("request", (response, { url }) => {
        this.now = new Date(Date.parse(response.headers.date ?? "") || Date.now());
        this.remainingRequests = Number(response.headers["x-ratelimit-remaining"] ?? Number.POSITIVE_INFINITY);
        // Octokit would take ":name" and "{name}" in a cursor for the blanks of a template, and drop them.
        response.headers.link &&= response.headers.link.replace(/(?<=<[^>?]*\?)[^>]*/g, (query) =>
          query.replace(/[:{}]/g, encodeURIComponent),
        );
        const malformed = (): AuwaiError => this.#malformed(url, "it is not JSON");
        response.data = parseJson(response.data, malformed);
        // The paging plugin would take an empty answer for the end of a list.
        if (typeof response.data !== "object" || response.data === null) throw malformed();
      });
      octokit.hook.error("request", (error, { url }) => {
        if (error.cause instanceof AuwaiError) throw error.cause;
        throw isRefusal(error) ? explain(server, this.#address(url), error) : error;
      });
    }
  }

  async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    return this.#checked(path, schema, (await this.#reader.request(`GET ${path}`)).data);
  }

  async write<T>(method: "POST" | "PATCH", path: string, data: object, schema: z.ZodType<T>): Promise<T> {
    return this.#checked(path, schema, (await this.#writer.request(`${method} ${path}`, { data })).data);
  }

  /** Every entry of a list. One page is held at a time. */
  async *each<T>(path: string, schema: z.ZodType<T>, query: Query = {}): AsyncGenerator<T> {
    const links = new Set<string | undefined>();
    const pages = this.#reader.paginate.iterator(`GET ${path}`, { ...query, per_page: PAGE_SIZE });
    for await (const { data, headers } of pages) {
      if (!Array.isArray(data)) throw this.#malformed(path, "it is not a list");
      if (links.has(headers.link)) throw this.#malformed(path, "its pages go round in a circle");
      links.add(headers.link);
      for (const entry of data) yield this.#checked(path, schema, entry);
    }
  }

  /** The length of a list, if the server tells which page is its last. */
  async count(path: string, query: Query): Promise<number | undefined> {
    const { headers } = await this.#reader.request(`GET ${path}`, { ...query, per_page: 1 });
    return Number(/[?&]page=(\d+)[^<>]*>;\s*rel="last"/.exec(headers.link ?? "")?.[1]) || undefined;
  }

  async all<T>(path: string, schema: z.ZodType<T>, query?: Query): Promise<T[]> {
    const entries: T[] = [];
    for await (const entry of this.each(path, schema, query)) entries.push(entry);
    return entries;
  }

  #checked<T>(path: string, schema: z.ZodType<T>, data: unknown): T {
    return check(schema, data, (problem) => this.#malformed(path, problem));
  }

  #malformed(path: string, problem: string): AuwaiError {
    const message = `${this.#address(path)} gave an answer that is not GitHub's: ${problem}`;
    return new AuwaiError("github_failed", message, "check --api-url; on GitHub Enterprise Server it ends in /api/v3");
  }

  /** Of a path, or of a whole URL as the pages of a list have. */
  #address(url: string): string {
    return url.startsWith("/") ? this.server.url + url : url.replace(/\?.*/, "");
  }
}

/** An older Enterprise server lacks some routes, and an issue can be deleted while the import runs. */
export function unlessAbsent(error: unknown): undefined {
  if (error instanceof AuwaiError && error.code === "not_found") return undefined;
  throw error;
}
