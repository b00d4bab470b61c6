// Stores modules with V8's bytecode for each, because compiling is half of a command's start-up.
// Any other build of Node compiles the source as usual. scripts/loader.cjs reads the file.
import { statSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

/** The Node that compiled them and a table of contents, in JSON behind its length in 32 bits. Then each CommonJS module's bytecode, source and source map. */
export function packModules(modules, maps) {
  const contents = {};
  const parts = [];
  let offset = 0;
  for (const [name, code] of modules) {
    const source = `(function (module, exports, require, lazily, __filename, __dirname) {${code}\n})`;
    const own = [compile(name, source), Buffer.from(source), Buffer.from(maps.get(name) ?? "")];
    contents[name] = [offset, ...own.map(({ length }) => length)];
    parts.push(...own);
    for (const { length } of own) offset += length;
  }
  const node = { version: process.version, size: statSync(process.execPath).size };
  const table = Buffer.from(JSON.stringify({ node, contents }));
  return Buffer.concat([Buffer.from(Uint32Array.of(table.length).buffer), table, ...parts]);
}

function compile(filename, source) {
  // V8 otherwise compiles a function only when it is first called. The flag must be back before the cache is made.
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename });
  setFlagsFromString("--lazy");
  return script.createCachedData();
}
