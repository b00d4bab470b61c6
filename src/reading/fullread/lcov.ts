import { join } from "node:path";
import type { Sources } from "../index/index.ts";
import { WHOLE } from "./ledger.ts";
import { takeStanding } from "./overview.ts";

/** Coverage as an lcov tracefile. A line is hit when every chunk that holds part of it is covered. */
export async function lcovReport(sources: Sources): Promise<string> {
  const { inventory, counted } = await takeStanding(sources);
  const records = inventory.files.map(({ path, chunks }) => {
    const root = chunks[0]?.index.repo.path;
    // The format has no way to quote a path.
    if (root === undefined || /[\r\n]/.test(path)) return "";
    const hits: boolean[] = [];
    for (const { id, chunk } of chunks) {
      const isCovered = counted.get(id) === WHOLE;
      for (let line = chunk.startLine; line <= chunk.endLine; line++)
        hits[line - 1] = isCovered && hits[line - 1] !== false;
    }
    const lines = hits.map((hit, index) => `DA:${index + 1},${Number(hit)}\n`).join("");
    return `TN:\nSF:${join(root, path)}\n${lines}LF:${hits.length}\nLH:${hits.filter(Boolean).length}\nend_of_record\n`;
  });
  return records.join("");
}
