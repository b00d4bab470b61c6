// Bundles the workflow with the installed SDK's own runtime. Usage: bundle.js SDK SOURCE DESTINATION
import { renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { loadSdk } from "./sdk.ts";

const [path = "", workflowsPath = "", destination = ""] = process.argv.slice(2);
const { bundleWorkflowCode, DefaultLogger } = loadSdk(path).worker;
const modules = createRequire(path).resolve.paths("@temporalio/workflow") ?? [];

void bundleWorkflowCode({
  workflowsPath,
  logger: new DefaultLogger("ERROR"),
  webpackConfigHook: (config) => ({ ...config, resolve: { ...config.resolve, modules: ["node_modules", ...modules] } }),
}).then(({ code }) => {
  writeFileSync(`${destination}.${process.pid}`, code);
  renameSync(`${destination}.${process.pid}`, destination);
});
