// Bundles the web UI. Each page is a chunk of its own, and every file but index.html has a hash in its name.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

/** Each icon has a second drawing for 24 pixels and up. The UI shows none so large, and they are half of the icons' bytes. */
const smallIconsOnly = {
  name: "small-icons-only",
  setup({ onLoad }) {
    onLoad({ filter: /octicons-react\/dist\/icons\/\w+\.mjs$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/,\s*"24"(\];.*?),\n\t"24": \{.*?\n\t\}/s, "$1"),
    }));
  },
};

const OPTIONS = {
  absWorkingDir: join(import.meta.dirname, ".."),
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox120", "safari17.5"],
  legalComments: "none",
  metafile: true,
  write: false,
  publicPath: "/assets",
  entryNames: "[name]-[hash]",
  loader: { ".woff2": "file", ".svg": "file" },
};

/** Writes the UI to `folder`, and returns the paths of all that went into it. */
export async function buildWeb(folder) {
  const options = { ...OPTIONS, outdir: folder };
  const worker = await build({ ...options, entryPoints: ["web/graph/layout-worker.ts"] });
  const address = (path) => `/assets/${basename(path)}`;
  const app = await build({
    ...options,
    entryPoints: ["web/main.tsx"],
    splitting: true,
    plugins: [smallIconsOnly],
    define: { LAYOUT_WORKER_URL: JSON.stringify(address(worker.outputFiles[0].path)) },
  });

  // The entry's style sheet holds those of the pages too, so theirs are left out.
  const isUsed = ({ path }) => !path.endsWith(".css") || basename(path).startsWith("main-");
  const files = [...worker.outputFiles, ...app.outputFiles].filter(isUsed);
  mkdirSync(folder, { recursive: true });
  for (const { path, contents } of files) writeFileSync(path, contents);

  const page = readFileSync(join(OPTIONS.absWorkingDir, "web/index.html"), "utf8").replace(
    /"\.\/([\w-]+)(\.\w+)"/g,
    (_, name, extension) => {
      const built = files.find(
        ({ path }) => basename(path).startsWith(`${name}-`) && path.endsWith(extension.replace(".tsx", ".js")),
      );
      return `"${address(built.path)}"`;
    },
  );
  writeFileSync(join(folder, "index.html"), page);
  return [worker, app].flatMap(({ metafile }) => Object.keys(metafile.inputs));
}
