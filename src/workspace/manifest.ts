import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type DocumentFormat, readDocument, writeDocument } from "../base/documents.ts";
import { AuwaiError } from "../base/errors.ts";
import { filledProse, line, list, path, prose, simpleName } from "../base/schemas.ts";
import { STATE_FOLDER } from "../repo/repo.ts";

/** It opens every chunk id and ref, and names a worktree's folder. */
export const repoName = line.regex(
  /^(?!-|\.\.?$)[^:/\\,\p{Cc}]{1,100}$/u,
  "may not start with a dash or hold a colon, a comma or a slash",
);

const repoEntry = z.strictObject({
  name: repoName,
  /** Relative to the workspace's root, or absolute. */
  path,
  /** Set for a clone that Auwai makes and updates. */
  url: path.optional(),
  base: line.optional(),
  /** A shell line that prepares each new worktree, in place of the workspace's. */
  setup: filledProse.optional(),
});

const manifest = z.strictObject({
  name: line,
  slug: simpleName,
  taskPrefix: simpleName,
  description: prose.default(""),
  target: path.default(join(STATE_FOLDER, "target")),
  archived: z.boolean().default(false),
  defaults: z
    .strictObject({
      env: simpleName.optional(),
      persona: simpleName.optional(),
      setup: filledProse.optional(),
      check: filledProse.optional(),
      worktrees: z.boolean().default(true),
      workingDirectory: path.optional(),
    })
    .prefault({}),
  repos: list(repoEntry)
    .refine((repos) => new Set(repos.map(({ name }) => name.toLowerCase())).size === repos.length, "repeats a name")
    .default([]),
});

export type RepoEntry = z.output<typeof repoEntry>;
export type Manifest = z.output<typeof manifest>;

const FORMAT: DocumentFormat<Manifest> = { version: 1, schema: manifest, hint: "correct the file, then try again" };

export function newManifest(fields: z.input<typeof manifest>): Manifest {
  return manifest.parse(fields);
}

export function workspaceFolder(root: string): string {
  return join(root, STATE_FOLDER, "workspace");
}

export function manifestPath(root: string): string {
  return join(workspaceFolder(root), "manifest.json");
}

export function hasManifest(root: string): boolean {
  return existsSync(manifestPath(root));
}

export function readManifest(root: string): Manifest {
  const found = readDocument(manifestPath(root), FORMAT);
  if (found) return found;
  const hint = "if it was moved, name its new folder once: auwai workspace status --workspace NEW_PATH";
  throw new AuwaiError("not_found", `the workspace at ${root} is gone`, hint);
}

export function writeManifest(root: string, content: Manifest): void {
  writeDocument(manifestPath(root), FORMAT, content);
}
