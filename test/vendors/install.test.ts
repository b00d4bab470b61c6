import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import which from "which";
import { PROFILES } from "../../src/agents/runtimes/profiles.ts";
import { Sandbox } from "../support/sandbox.ts";
import manifest from "./package.json" with { type: "json" };

test("the versions that Auwai installs are the ones under test", () => {
  const pinned = Object.values(PROFILES).map((profile) => [profile.package, profile.version]);
  expect(Object.fromEntries(pinned)).toEqual(manifest.dependencies);
});

// OpenCode is the one that needs its install script.
test("agent install fetches the real program, and a persona then finds it", async () => {
  const box = new Sandbox();
  symlinkSync(which.sync("npm"), box.path("bin/npm"));
  const setting = (name) => execFileSync("npm", ["config", "get", name], { encoding: "utf8" }).trim();
  Object.assign(box.env, {
    npm_config_registry: setting("registry"),
    npm_config_cache: setting("cache"),
    NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
  });

  const { path, version } = await box.json(["agent", "install", "opencode"]);
  expect(path.startsWith(box.env.AUWAI_HOME)).toBe(true);
  expect((await box.json(["agent", "list"])).agents).toContainEqual(
    expect.objectContaining({ name: "opencode", status: "found", path, version }),
  );
  await box.call("persona.create", { name: "open", runtime: "opencode" });
  expect((await box.json(["doctor"])).checks.filter(({ status }) => status !== "ok")).toEqual([]);
});
