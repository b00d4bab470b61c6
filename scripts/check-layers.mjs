// Fails when a source file imports from its own row or a higher one. Usage: check-layers.mjs [SOURCE_FOLDER]
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";

const ROWS = [
  ["cli", "index.ts", "supervisor.ts", "runner.ts", "keeper.ts", "git-remote.ts"],
  ["http"],
  ["mcp"],
  ["printing"],
  ["ops"],
  ["scheduler", "github", "doctor", "transfer", "clients"],
  ["attempts"],
  ["brief"],
  ["sessions"],
  ["personas", "outposts"],
  ["runtimes", "environments"],
  ["tasks", "fullread", "search", "map"],
  ["notes"],
  ["workspace"],
  ["repo"],
  ["git"],
  ["base"],
];

const source = process.argv[2] ?? join(import.meta.dirname, "../src");
const layerOf = (path) => path.split("/")[0];
const rowOf = (layer) => ROWS.findIndex((row) => row.includes(layer));

const faults = [];
const files = readdirSync(source, { recursive: true }).filter((path) => path.endsWith(".ts"));
for (const file of files) {
  const layer = layerOf(file);
  if (rowOf(layer) < 0) {
    faults.push(`${file}: "${layer}" has no row in scripts/check-layers.mjs`);
    continue;
  }
  const text = readFileSync(join(source, file), "utf8");
  for (const [, specifier] of text.matchAll(/\b(?:from|import)\s*\(?\s*"(\.[^"]+)"/g)) {
    const imported = layerOf(normalize(join(dirname(file), specifier)));
    if (imported !== layer && rowOf(imported) <= rowOf(layer)) {
      faults.push(`${file}: ${layer} may not import ${specifier}, which is not below it`);
    }
  }
}

// The UI runs in a browser, and takes nothing from the server but these types.
const SERVER_TYPES = /^src\/(?:ops\/|http\/protocol\.ts$)/;
const web = join(source, "../web");
const pages = existsSync(web) ? readdirSync(web, { recursive: true }).filter((path) => /\.tsx?$/.test(path)) : [];
for (const file of pages) {
  const imports = /\b(?:import|export)(\s+type\b)?(?:[^;"]*?\bfrom)?\s*\(?\s*"(\.[^"]+)"/g;
  for (const [, isType, specifier] of readFileSync(join(web, file), "utf8").matchAll(imports)) {
    const imported = join("web", dirname(file), specifier);
    if (imported.startsWith("web/") || (isType && SERVER_TYPES.test(imported))) continue;
    faults.push(`web/${file}: may not import ${specifier}; only types of src/ops and src/fronts/http/protocol.ts`);
  }
}

console.log(faults.join("\n") || `Imports point down in all ${files.length + pages.length} source files.`);
process.exitCode = faults.length > 0 ? 1 : 0;
