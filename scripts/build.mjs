// Builds dist/: the bundle, SQLite, the token table, type declarations, and the licences of what was bundled.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { buildTokenTable } from "./token-table.mjs";

const SQLITE = "node_modules/@photostructure/sqlite";

process.chdir(join(import.meta.dirname, ".."));
const staging = `dist.${process.pid}`;
mkdirSync(staging);
try {
  const common = { absWorkingDir: process.cwd(), bundle: true, platform: "node", target: "node20", metafile: true };
  const main = await build({
    ...common,
    entryPoints: { cli: "src/cli/main.ts", supervisor: "src/supervisor.ts", index: "src/index.ts" },
    outdir: staging,
    splitting: true,
    format: "esm",
    // What bundled CommonJS packages expect to find.
    define: { __filename: "import.meta.filename" },
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  });

  // SQLite ships inside the package, with its makers' prebuilt binaries, so that installing runs no script.
  // Its loader looks for them in ../prebuilds.
  const sqlite = await build({
    ...common,
    entryPoints: [`${SQLITE}/dist/index.cjs`],
    outfile: join(staging, "sqlite/lib/index.cjs"),
  });
  cpSync(`${SQLITE}/prebuilds`, join(staging, "sqlite/prebuilds"), {
    recursive: true,
    filter: (path) => !path.includes("win32"),
  });

  writeFileSync(join(staging, "o200k.bin"), buildTokenTable());
  writeFileSync(
    join(staging, "THIRD-PARTY-LICENSES.txt"),
    licences(Object.keys({ ...main.metafile.inputs, ...sqlite.metafile.inputs })),
  );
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
