// GitHub's REST API: checked answers, whole lists, rate limits, and errors with hints.
import { Octokit } from "@octokit/core";
import { paginateRest } from "@octokit/plugin-paginate-rest";
import { throttling } from "@octokit/plugin-throttling";
import type * as z from "zod";
import { parseJson } from "../base/documents.ts";
import { AuwaiError, messageOf } from "../base/errors.ts";
import type { Host } from "../base/host.ts";
import { packageVersion } from "../base/package.ts";
import { check } from "../base/schemas.ts";
import { plural, shorten } from "../base/text.ts";
import { findToken, type Server, TOKEN_HINT } from "./server.ts";
import { transportTo } from "./transport.ts";

export const PAGE_SIZE = 100;
const MAX_WAIT_SECONDS = 120;
const MAX_WAITS = 3;
const DEFAULT_WAIT_SECONDS = 60;
const MAX_MESSAGE_LENGTH = 500;

type Query = Record<string, string | undefined>;

/** What Octokit throws when the server says no. */
interface Refusal extends Error {
  response: { status: number; headers: Record<string, string | undefined> };
}

export async function connect(host: Host, url: string): Promise<Client> {
  return new Client(host, { url, token: await findToken(host, url) });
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
    return new AuwaiError("failed", message, "check --api-url; on GitHub Enterprise Server it ends in /api/v3");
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

function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && "response" in error && error.response !== undefined;
}

/** How long GitHub wants us to wait. Undefined when this is no rate limit. */
function secondsToWait({ message, response: { status, headers } }: Refusal): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (Number(headers["retry-after"]) >= 0) return Number(headers["retry-after"]);
  if (headers["x-ratelimit-remaining"] === "0" && Number(headers["x-ratelimit-reset"]) > 0) {
    return Math.max(0, Number(headers["x-ratelimit-reset"]) - Date.now() / 1000) + 1;
  }
  return status === 429 || /rate limit/i.test(message) ? DEFAULT_WAIT_SECONDS : undefined;
}

/** The throttling plugin obeys retry-after only when the message names a secondary limit. Not every limit's does. */
function markRateLimits(octokit: Octokit): void {
  octokit.hook.error("request", (error) => {
    const seconds = isRefusal(error) ? secondsToWait(error) : undefined;
    if (isRefusal(error) && seconds !== undefined) {
      error.message = "secondary rate limit";
      // It would take 0 for a missing header.
      error.response.headers["retry-after"] = String(Math.max(seconds, 0.01));
    }
    throw error;
  });
}

function explain({ token }: Server, address: string, error: Refusal): AuwaiError {
  const { status } = error.response;
  const seconds = secondsToWait(error);
  if (seconds !== undefined) {
    const later = `run the same command again in ${plural(Math.ceil(seconds / 60) || 1, "minute")}; it goes on from here`;
    const hint = token ? later : `${later}. A token raises the limit: ${TOKEN_HINT}`;
    return new AuwaiError("failed", "GitHub's rate limit is used up", hint);
  }
  const said = shorten(messageOf(error).replace(/\s+/g, " "), MAX_MESSAGE_LENGTH);
  const message = `${address} answered ${status}${said && `: ${said}`}`;
  const access = token ? "check that the token may access it" : `a private repository needs a token: ${TOKEN_HINT}`;
  if (status === 401) return new AuwaiError("refused", message, `the token is missing or not valid: ${TOKEN_HINT}`);
  if (status === 403) return new AuwaiError("refused", message, access);
  if (status === 404 || status === 410) return new AuwaiError("not_found", message, `check the name; ${access}`);
  return new AuwaiError("failed", message, "run the same command again, once that is mended; it goes on from here");
}
