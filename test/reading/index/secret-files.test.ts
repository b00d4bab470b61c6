import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isSecretStore, secretValues } from "../../../src/base/file-kinds/secret-files.ts";
import { findSecrets, maskSpan } from "../../../src/base/secrets.ts";
import { awkwardText, readToTheEnd, textByFile } from "../../support/reading.ts";
import { Sandbox } from "../../support/sandbox.ts";

const SECRET = "hunter2zq";
const shown = (path: string, text: string) =>
  isSecretStore(path, text)
    ? "skipped"
    : maskSpan(text, [0, text.length], findSecrets(text, path, secretValues(path, text)));
const each = (paths: string) => test.each(paths.trim().split(/\s+/));

describe("by name", () => {
  const LINE = `DB_HOST=${SECRET}\n`;
  each(`.env api/.env.local .ENV.Production .env-prod .env_old .env~ .env.bak prod.env app.env.local .dev.vars
    .dev.vars.staging .envrc .flaskenv .Renviron .envs/.production/.django examples/.env secrets.env sample-app.env`)(
    "%s shows only its names",
    (path) => expect(shown(path, LINE)).toBe("DB_HOST=[masked]\n"),
  );

  test.each([".env (1)", ".env - Copy", ".env copy 2", "#.env#", ".env/prod", "env.local", "docker/env", "env.list"])(
    "%s shows only its names",
    (path) => expect(shown(path, LINE)).toBe("DB_HOST=[masked]\n"),
  );

  test.each([
    "credentials (1).json",
    "secrets - Copy.yml",
    "secrets copy.yml",
    "secrets 2.yml",
    ".env.local.php",
    "Secrets.plist",
    "Secrets.xcconfig",
    "group_vars/all/vault.yml",
    "apps/tasks/secrets.json",
    "apps/docs/config/secrets.yml",
  ])("%s is skipped", (path) => expect(shown(path, LINE)).toBe("skipped"));

  each(`crates/secrets/Cargo.toml modules/secrets/pom.xml packages/secrets/project.json roles/secrets/handlers/main.yml
    roles/db/tasks/secrets.yml App.env.vue config.env.c .env.example.php`)("%s is source", (path) =>
    expect(shown(path, LINE)).toBe(LINE),
  );

  each(`terraform.tfstate infra/default.tfstate terraform.tfstate.backup terraform.tfstate.1700000000.backup .netrc
    .git-credentials .pgpass .htpasswd .pypirc .aws/credentials .docker/config.json kubeconfig config/master.key
    config/credentials/production.key .vault_pass android/key.properties local.settings.json config/secrets.yml
    .streamlit/secrets.toml Secrets.prod.JSON credentials.json application_default_credentials.json secrets.auto.tfvars
    client_secret_1.apps.json secrets/db db_password.txt .secrets jwt.secret`)("%s is skipped", (path) =>
    expect(shown(path, LINE)).toBe("skipped"),
  );

  each(`.env.example .env.sample .env.local.example .env.template .env.dist .env.defaults example.env .dev.vars.example
    secrets.example.yml terraform.tfvars.example env.py .env.d.ts jest.env.js src/secrets/store.go
    src/secrets/package.json docs/secrets.md .github/workflows/secrets.yml locales/en/credentials.json
    mail/reset_password.txt res/layout/edit_credentials.xml environment.yml`)("%s is source", (path) =>
    expect(shown(path, LINE)).toBe(LINE),
  );
});

describe("by name and content", () => {
  test.each([
    ["secrets.json", `{"$schema": "./secrets.schema.json", "db": "${SECRET}"}`],
    ["secrets.yml", `stripe:\n  apiVersion: 2024-06-20\n  key: ${SECRET}\n`],
    ["secrets.yml", `swagger:\n  password: ${SECRET}\n`],
    ["secrets.txt", `#!!! Do not share\n${SECRET}\n`],
    ["db.yaml", `apiVersion: v1\nkind: secret\nstringData:\n  a: ${SECRET}\n`],
    ["api_key.txt", `${SECRET}\r\n`],
    ["token.txt", SECRET],
    [".secret_key", SECRET],
    ["jwt.key", `${SECRET}\n`],
    ["wp-config.php", `<?php\ndefine( 'DB_PASSWORD', '${SECRET}' );\n`],
    [".mcp.json", `{"mcpServers": {"a": {"env": {"API_KEY": "${SECRET}"}}}}`],
    [".vscode/sftp.json", `{"host": "a", "password": "${SECRET}"}`],
  ])("%s keeps its secret (%#)", (path, text) => expect(shown(path, text)).not.toContain(SECRET));

  test.each([
    ["secrets.json", '{"$schema": "https://json-schema.org/draft/2020-12/schema"}'],
    ["secrets.yaml", "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\n"],
    ["secrets.yaml", "AWSTemplateFormatVersion: 2010-09-09\nResources: {}\n"],
    ["rotate-secrets.yml", "- name: Rotate\n  hosts: all\n  tasks: []\n"],
    ["bin/env", "#!/bin/sh\nA=b exec env\n"],
    ["token.txt", "A token is a word of the input.\n"],
    ["wp-config.php", "<?php\ndefine('DB_PASSWORD', getenv('DB_PASSWORD'));\n"],
  ])("%s is source (%#)", (path, text) => expect(shown(path, text)).toBe(text));
});

describe.each(["\n", "\r\n"])("with %j between lines", (ending) => {
  const kubernetes = (kind: string, value: string) => `apiVersion: v1\nkind: ${kind}\ndata:\n  a: ${value}\ntype: x\n`;
  test.each([
    [
      ".env",
      `# was ${SECRET}\n\nexport A = 'x y' # note\nB="one\nC=two\\"\nthree"\nEMPTY=\nD: x\n${SECRET}\nQm9i9Z=\nE=last`,
      "[masked]\n\nexport A = [masked]\nB=[masked]\n[masked]\n[masked]\nEMPTY=\nD: [masked]\n[masked]\n[masked]\nE=[masked]",
    ],
    [".env", 'A="never closed\nB=1\n', "A=[masked]\n[masked]\n"],
    ["secrets.sh", "#!/bin/sh\nexport A=b\nB='c d'\n", "skipped"],
    ["wifi_secrets.h", '#pragma once\n// Home\n#define PASS "a"\n', "skipped"],
    ["secrets.py", 'NAME = "a"\ndef load(): pass\n', 'NAME = "a"\ndef load(): pass\n'],
    ["gradle.properties", "storePassword=a\\\nb\nsize=2\n", "storePassword=[masked]\n[masked]\nsize=2\n"],
    [".envrc", "use flake\n", "use flake\n"],
    [
      "prod.tfvars",
      'region = "eu"\ndb_password = "a\\"b"\nsecrets = {\n  a = "}"\n}\ntls_key = <<EOT\nabc\nEOT\nsize = 2\n',
      'region = "eu"\ndb_password = [masked]\nsecrets = [masked]\n[masked]\n[masked]\ntls_key = [masked]\n[masked]\n[masked]\nsize = 2\n',
    ],
    [".npmrc", "fund=false\n//r.example/:_password=abc\n", "fund=false\n//r.example/:_password=[masked]\n"],
    ["auth.json", '{"a":{"user":"b","password":"c"},"d":1}', '{"a":{"user":"b","password":[masked]},"d":1}'],
    ["locales/en/auth.json", '{"password":"Password"}', '{"password":"Password"}'],
    [
      "k8s/secrets.yaml",
      `${kubernetes("ConfigMap", "b")}---\n${kubernetes("Secret", "|\n    b")}`,
      `${kubernetes("ConfigMap", "b")}---\napiVersion: v1\nkind: Secret\ndata:\n  [masked]\n[masked]\ntype: x\n`,
    ],
    ["chart/templates/secret.yaml", kubernetes("Secret", "{{ .Values.a }}"), kubernetes("Secret", "{{ .Values.a }}")],
    [
      "admin.conf",
      "apiVersion: v1\nkind: Config\nusers:\n- user:\n    token: abc\n  name: a\n",
      "apiVersion: v1\nkind: Config\nusers:\n- user:\n    token: [masked]\n  name: a\n",
    ],
    ["state.json", '{\n  "version": 4,\n  "terraform_version": "1.9.0",\n  "lineage": "a"\n}', "skipped"],
  ])("%s is masked by its shape (%#)", (path, text, expected) =>
    expect(shown(path, text.replaceAll("\n", ending))).toBe(expected.replaceAll("\n", ending)),
  );
});

test("no value of a variable shows, whatever stands around it, and lines keep their numbers", () => {
  fc.assert(
    fc.property(awkwardText(2), fc.constantFrom("", '"', "'"), awkwardText(2), (before, quote, after) => {
      const text = `${before}\nNAME=${quote}${SECRET}${quote}\n${after}`;
      const masked = shown(".env", text);
      expect(masked).not.toContain(SECRET);
      expect(masked.split("\n")).toHaveLength(text.split("\n").length);
    }),
  );
});

const found = async (box: Sandbox, flags = {}) =>
  (await box.call("workspace.search", { query: SECRET, ...flags })).hits.map(({ path }) => path);

test("no read, search, map or view gives what such files hold", async () => {
  const box = new Sandbox();
  await box.workspace({
    api: {
      ".env": `\uFEFFDB_PASSWORD=${SECRET}\r\n`,
      ".dev.vars": Buffer.from(`\uFEFFTOKEN=${SECRET}\n`, "utf16le"),
      ".env.example": "DB_PASSWORD=change-me\n",
      "terraform.tfstate": `{"password": "${SECRET}"}`,
      "keys.txt": `# created: 2024\nAGE-SECRET-KEY-1${"Q7".repeat(29)}\n`,
      ".gitattributes": "private/** filter=git-crypt diff=git-crypt\nb.js filter=git-crypt-ops\nc.js filter=crypt\n",
      "private/a.js": `function ${SECRET}() {}\n`,
      "private/.gitattributes": "open.js !filter\n.gitattributes !filter\n",
      "private/open.js": "function open() {}\n",
      "b.js": SECRET,
      "c.js": SECRET,
    },
  });
  const { skipped } = await box.call("workspace.fullread.plan", { allFiles: true });
  expect(Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]))).toEqual({
    "b.js": "encrypted in git",
    "c.js": "encrypted in git",
    "keys.txt": "private key",
    "private/a.js": "encrypted in git",
    "terraform.tfstate": "secrets",
  });
  const texts = textByFile(await readToTheEnd(box));
  expect(texts).toMatchObject({
    "api:.env": "DB_PASSWORD=[masked]\r\n",
    "api:.dev.vars": "TOKEN=[masked]\n",
    "api:.env.example": "DB_PASSWORD=change-me\n",
    "api:private/open.js": "function open() {}\n",
  });
  const reports = [
    texts,
    await box.call("workspace.map", {}),
    await box.call("workspace.view", { ref: "api:.env" }),
    await box.call("workspace.read", { refs: ["api:.env", "api:.dev.vars"] }),
    await box.call("workspace.search", { query: "DB_PASSWORD" }),
    await box.call("workspace.search", { query: ".", regex: true, limit: 100 }),
  ];
  expect(JSON.stringify(reports)).not.toContain(SECRET);
  for (const flags of [{}, { exact: true }, { regex: true }]) expect(await found(box, flags)).toEqual([]);
  for (const { path, reason } of skipped) {
    expect((await box.refusal("workspace.read", { refs: [`api:${path}`] })).message).toContain(reason);
    expect((await box.refusal("workspace.view", { ref: `api:${path}` })).message).toContain(reason);
  }
});

test("a file is withheld as soon as any rule encrypts it, even from a plan that has it", async () => {
  const box = new Sandbox();
  await box.workspace({ api: { "a.txt": SECRET, "b.txt": "b" } });
  box.git("api", "worktree", "add", "--quiet", "../linked");
  await box.call("workspace.add", { repos: ["linked"] });
  // Until its files have settled, an index is compared with them in any case.
  await sleep(2100);
  await box.call("workspace.fullread.plan", {});
  expect(await found(box)).toEqual(["a.txt", "a.txt"]);

  const rule = box.write("api/.git/info/attributes", "a.txt filter=git-crypt\r\n");
  expect(await found(box)).toEqual([]);
  expect((await box.refusal("workspace.fullread.read", { segment: "read-1" })).hint).toContain("--refresh");
  rmSync(rule);
  expect(await found(box)).toEqual(["a.txt", "a.txt"]);

  box.commit("api", { ".gitattributes": "a.txt filter=git-crypt\n" });
  rmSync(box.path("api/.gitattributes"));
  expect(await found(box, { repo: ["api"] })).toEqual([]);
});
