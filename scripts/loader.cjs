// Ships as dist/loader.js, and runs the modules that scripts/code-cache.mjs packed.
const { openSync, readSync, statSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { Script } = require("node:vm");

// It stays open, so a process that outlives an upgrade goes on loading the release that it started with.
const pack = openSync(`${__dirname}/modules.bin`, "r");

function read(position, length) {
  const bytes = Buffer.allocUnsafeSlow(length);
  readSync(pack, bytes, 0, length, position);
  return bytes;
}

const start = 4 + read(0, 4).readUInt32LE();
const { node, contents } = JSON.parse(read(4, start - 4).toString());
// V8's own check lets another patch release of Node take the bytecode, which then crashes.
const isSameNode =
  node.version === process.version && node.size === statSync(process.execPath, { throwIfNoEntry: false })?.size;
const loaded = new Map();

/** Stands for a module until one of its exports is first used. */
function lazily(replace) {
  return new Proxy({}, { get: (_, name) => replace()[name] });
}

/** V8 refuses bytecode, ours and Node's own, unless its flags are as they were when that was made. */
let withUsualFlags = (compile) => compile();

function load(name) {
  if (!Object.hasOwn(contents, name)) return withUsualFlags(() => require(name));
  if (!loaded.has(name)) {
    const [offset, bytecodeLength, sourceLength] = contents[name];
    const bytes = read(start + offset, bytecodeLength + sourceLength);
    const options = { filename: name, cachedData: isSameNode ? bytes.subarray(0, bytecodeLength) : undefined };
    const run = withUsualFlags(() => new Script(bytes.toString("utf8", bytecodeLength), options)).runInThisContext();
    const [module, path] = [{ exports: {} }, join(__dirname, "..", name)];
    loaded.set(name, module);
    run(module, module.exports, load, lazily, path, dirname(path));
  }
  return loaded.get(name).exports;
}

/** For a program of which many run at once, and mostly wait. Left alone, V8 spends 70 MB on keeping up with loud input. */
load.frugally = (name) => {
  const { setFlagsFromString } = require("node:v8");
  withUsualFlags = (compile) => {
    setFlagsFromString("--no-optimize-for-size --max-semi-space-size=0 --semi-space-growth-factor=2 --opt");
    try {
      return compile();
    } finally {
      setFlagsFromString("--optimize-for-size --semi-space-growth-factor=1 --no-opt");
    }
  };
  return load(name);
};

module.exports = load;
