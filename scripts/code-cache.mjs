// Compiling a bundle is half of a command's start-up, so the build does it once and stores V8's bytecode.
// Another version of Node rejects that cache and compiles as usual.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

/** Makes NAME.js, a program that runs the CommonJS bundle NAME.bundle.js from its cache. */
export function writeCachedProgram(folder, name) {
  const bundle = join(folder, `${name}.bundle.js`);
  const source = `(function (require, __filename) {${readFileSync(bundle, "utf8")}\n})`;
  writeFileSync(bundle, source);

  // V8 otherwise compiles a function only when it is first called. The flag must be back before the cache is made.
  setFlagsFromString("--no-lazy");
  const script = new Script(source);
  setFlagsFromString("--lazy");
  writeFileSync(`${bundle}.cache`, script.createCachedData());

  const program = `#!/usr/bin/env node
const { readFileSync } = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const { Script } = process.getBuiltinModule("node:vm");
const filename = \`\${import.meta.dirname}/${name}.bundle.js\`;
const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData: readFileSync(\`\${filename}.cache\`) });
script.runInThisContext()(createRequire(filename), filename);
`;
  writeFileSync(join(folder, `${name}.js`), program, { mode: 0o755 });
}
