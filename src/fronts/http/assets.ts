// The web UI's files. They hold no data, so they need no token.
import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Handler } from "hono";
import { getMimeType } from "hono/utils/mime";
import { AuwaiError, packageFile } from "../../base/index.ts";

const PAGE = "index.html";

/** A file under /assets/ by its exact name, so no path is built from a request. Any other address is the one page. */
export function assets(): Handler {
  const folder = packageFile("dist/web");
  const names = readdirSync(folder);
  return async (c) => {
    const asked = /^\/assets\/(.*)/s.exec(c.req.path)?.[1] ?? PAGE;
    const name = names.find((each) => each === asked);
    if (!name) throw new AuwaiError("no_file", "there is no such file", "reload the page");
    c.header("Content-Type", getMimeType(name));
    c.header("Vary", "Accept-Encoding");
    // The other names hold a hash of the content.
    c.header("Cache-Control", name === PAGE ? "no-cache" : "public, max-age=31536000, immutable");
    const content = await readFile(join(folder, name));
    if (name.endsWith(".woff2") || !/\bgzip\b/.test(c.req.header("accept-encoding") ?? "")) return c.body(content);
    c.header("Content-Encoding", "gzip");
    return c.body(await promisify(gzip)(content));
  };
}
