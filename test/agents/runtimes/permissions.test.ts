import { mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { isPermitted } from "../../../src/agents/runtimes/acp/permissions.ts";
import { locate } from "../../../src/agents/runtimes/acp/requests.ts";
import { mergeCall } from "../../../src/agents/runtimes/acp/tool-call.ts";
import { PERMISSIONS } from "../../../src/agents/runtimes/runtime.ts";
import { Sandbox } from "../../support/sandbox.ts";

const ALWAYS = PERMISSIONS;
const READING = ["read-only", "edits", "all"];
const WORKING = ["edits", "all"];
const BEYOND = ["all"];

const at = (kind, ...paths) => ({ kind, locations: paths.map((path) => ({ path })) });
const claude = (name) => ({ name: "mcp__auwai__x", _meta: { claudeCode: { mcpServer: { name } } } });
const gemini = (server_name) => ({ title: "auwai_x", _meta: { "gemini-cli": { mcp: { server_name } } } });
const codex = { kind: "execute", rawInput: { server: "auwai", tool: "x" } };

test.each([
  ["Auwai's tool in Claude Code", [claude("auwai")], ALWAYS],
  ["Auwai's tool in Gemini", [gemini("auwai")], ALWAYS],
  ["Auwai's tool in Codex", [{ ...codex, _meta: { is_mcp_tool_call: true } }, { kind: "execute" }], ALWAYS],
  ["Auwai's tool in OpenCode", [{ kind: "other", title: "auwai_finding_post" }], ALWAYS],
  ["Auwai's tool by its whole name", [{ title: "mcp__auwai__finding_post" }], ALWAYS],
  ["a command named like one", [{ kind: "execute", title: "mcp__auwai__finding_post" }], WORKING],
  ["a command with the arguments of one", [codex], WORKING],
  ["a tool that is later titled like one", [{ title: "skill" }, { title: "auwai_finding_post" }], BEYOND],
  ["a title that only starts like one", [{ title: "auwai_x; rm -rf ." }], BEYOND],
  ["a server that only starts like Auwai's", [{ title: "mcp__auwai__other__x" }], BEYOND],
  ["another server's tool named like one", [gemini("other")], BEYOND],
  ["a given server", [claude("auwai_docs")], WORKING],
  ["a given server whose name starts like Auwai's", [{ title: "auwai_docs_search" }], WORKING],
  ["thinking", [{ kind: "think" }], READING],
  ["a read inside", [at("read", "a.txt")], READING],
  ["a read of a readable folder", [at("read", "../shelf/a.txt")], READING],
  ["a read that is later called other", [at("read", "../shelf/a.txt"), { kind: "other" }], READING],
  ["a read outside", [at("read", "/etc/hosts")], BEYOND],
  ["a read of no known place", [{ kind: "read" }], BEYOND],
  ["a search where it stands", [{ kind: "search", rawInput: { pattern: "x" } }], READING],
  ["a search outside", [{ kind: "search", rawInput: { path: "/etc" } }], BEYOND],
  ["an edit inside", [at("edit", "new/a.txt")], WORKING],
  ["a deletion inside", [at("delete", "..dots")], WORKING],
  ["an edit of a readable folder", [at("edit", "../shelf/a.txt")], BEYOND],
  ["an edit of a folder with a longer name", [at("edit", "../work2/a.txt")], BEYOND],
  ["an edit of no known place", [{ kind: "edit" }], BEYOND],
  ["an edit through a link", [at("edit", "out/a.txt")], BEYOND],
  ["an edit above a link", [at("edit", "out/../a.txt")], BEYOND],
  ["an edit through a link to nothing", [at("edit", "dangling")], BEYOND],
  ["an edit through a loop", [at("edit", "loop/a.txt")], BEYOND],
  ["an edit in the home folder", [at("edit", "~/a.txt")], BEYOND],
  ["a diff outside", [{ ...at("edit", "a.txt"), content: [{ type: "diff", path: "/a", newText: "" }] }], BEYOND],
  ["a move to outside", [{ ...at("move", "a.txt"), rawInput: { destination: "/a" } }], BEYOND],
  ["a command inside", [{ kind: "execute", rawInput: { command: "ls", cwd: "src" } }], WORKING],
  ["a command outside", [{ kind: "execute", rawInput: { workdir: "/" } }, { rawInput: { command: "ls" } }], BEYOND],
  ["a fetch", [{ kind: "fetch" }], BEYOND],
  ["a change of mode", [{ kind: "switch_mode" }], BEYOND],
])("%s", (_, updates, expected) => {
  const box = new Sandbox();
  for (const folder of ["work", "shelf"]) mkdirSync(box.path(folder));
  const links = { out: "../shelf", dangling: box.path("nothing"), loop: "loop", "../alias": "work" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, box.path("work", name));
  const bounds = {
    cwd: box.path("work"),
    folders: [box.path("alias")],
    readable: [box.path("shelf")],
    servers: [{ name: "auwai" }, { name: "auwai_docs" }],
  };
  const call = updates.reduce((known, update) => mergeCall(known, { toolCallId: "1", ...update }), undefined);
  expect(PERMISSIONS.filter((permissions) => isPermitted(call, { ...bounds, permissions }, locate))).toEqual(expected);
});
