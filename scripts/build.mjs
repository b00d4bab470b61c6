// Builds dist/: the two programs, the library, SQLite, the token table, type declarations, and the licences of what was bundled.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { writeCachedProgram } from "./code-cache.mjs";
import { buildTokenTable } from "./token-table.mjs";

const SQLITE = "node_modules/@photostructure/sqlite";

process.chdir(join(import.meta.dirname, ".."));
const BUNDLING = {
  absWorkingDir: process.cwd(),
  bundle: true,
  platform: "node",
  target: "node20",
  metafile: true,
  // Reached by two entry points, one of them lazily, zod is left uninitialised by esbuild.
  alias: { "zod/v4": "zod" },
  // A large part of secretlint that only its unused rule for key stores loads.
  external: ["./index-BDnqZat0.js"],
};

const staging = `dist.${process.pid}`;
mkdirSync(staging);
try {
  const inputs = new Set();
  const bundle = async (entry, outfile, options) => {
    const { metafile } = await build({
      ...BUNDLING,
      ...options,
      entryPoints: [entry],
      outfile: join(staging, outfile),
    });
    for (const input of Object.keys(metafile.inputs)) inputs.add(input);
  };

  for (const [name, entry] of Object.entries({ cli: "src/cli/main.ts", supervisor: "src/supervisor.ts" })) {
    await bundle(entry, `${name}.bundle.js`, { format: "cjs", define: { "import.meta.url": "__filename" } });
    writeCachedProgram(staging, name);
  }
  await bundle("src/index.ts", "index.js", {
    format: "esm",
    // What bundled CommonJS packages expect to find.
    define: { __filename: "import.meta.filename" },
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  });

  // SQLite ships inside the package, with its makers' prebuilt binaries, so that installing runs no script.
  // Its loader looks for them in ../prebuilds.
  await bundle(`${SQLITE}/dist/index.cjs`, "sqlite/lib/index.cjs");
  cpSync(`${SQLITE}/prebuilds`, join(staging, "sqlite/prebuilds"), {
    recursive: true,
    filter: (path) => !path.includes("win32"),
  });

  writeFileSync(join(staging, "o200k.bin"), buildTokenTable());
  writeFileSync(join(staging, "THIRD-PARTY-LICENSES.txt"), licences([...inputs]));
  const declarations = ["--noEmit", "false", "--noCheck", "--declaration", "--emitDeclarationOnly"];
  execFileSync("node_modules/.bin/tsc", [...declarations, "--outDir", join(staging, "types")], { stdio: "inherit" });
  rmSync("dist", { recursive: true, force: true });
  renameSync(staging, "dist");
} finally {
  rmSync(staging, { recursive: true, force: true });
}

function licences(inputs) {
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  return [...folders]
    .sort()
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
      return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
    })
    .join(`\n${"-".repeat(80)}\n`);
}
