// The names that a shell offers at a Tab. It reads only what is stored, and indexes nothing.
import * as z from "zod";
import { AuwaiError } from "../base/errors.ts";
import { environmentsOf } from "../environments/catalog.ts";
import { readPlan } from "../fullread/plan.ts";
import type { NoteKind } from "../notes/model.ts";
import { noteIds, readNotes } from "../notes/store.ts";
import { personasOf } from "../personas/catalog.ts";
import { TaskGraph } from "../tasks/store.ts";
import { allWorkspaces, findWorkspace } from "../workspace/lookup.ts";
import { openRepositoryScope, type Scope } from "../workspace/scope.ts";
import { stateOf } from "../workspace/state.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Context, operation } from "./operation.ts";
import { inWorkspace } from "./subjects.ts";

export interface Named {
  name: string;
  about?: string;
}

const KINDS = ["workspace", "persona", "environment", "task", "repository", "segment", "finding", "decision"] as const;
export type NameKind = (typeof KINDS)[number];

/** It is not in the catalog, so it is no promise. */
export const names = operation({
  name: "names",
  summary: "List the names of one kind of thing",
  input: z.strictObject({ kind: z.enum(KINDS), start: z.string(), alone: z.boolean(), ...inWorkspace }),
  async run(context, { kind, start, alone, workspace }): Promise<Named[]> {
    const scope = async (): Promise<Scope> =>
      alone ? openRepositoryScope(context) : findWorkspace(context, workspace);
    switch (kind) {
      case "workspace":
        return allWorkspaces(context).map(({ handle, manifest }) => ({ name: handle, about: manifest.description }));
      case "persona":
        return personasOf(context)
          .all()
          .map(({ name, description }) => ({ name, about: description }));
      case "environment":
        return environmentsOf(context)
          .all()
          .map((each) => ({ name: each.name, about: each.kind }));
      case "task":
        return taskHolders(context, workspace, start)
          .flatMap((each) => new TaskGraph(each, { withDescriptions: false }).all())
          .map(({ id, title }) => ({ name: id, about: title }));
      case "repository":
        return (await scope()).repos.map(({ name }) => ({ name }));
      case "segment":
        return readPlan(await scope())?.segments.map(({ id }) => ({ name: id })) ?? [];
      default:
        return currentNotes(await scope(), kind);
    }
  },
});

/** The workspace at hand, unless there is none or the id that was begun belongs to another. */
function taskHolders(context: Context, named: string | undefined, start: string): Workspace[] {
  const fits = ({ manifest: { taskPrefix } }: Workspace): boolean =>
    taskPrefix.startsWith(start) || start.startsWith(`${taskPrefix}-`);
  try {
    const atHand = findWorkspace(context, named);
    if (named !== undefined || fits(atHand)) return [atHand];
  } catch (error) {
    if (named !== undefined || !(error instanceof AuwaiError)) throw error;
  }
  return allWorkspaces(context).filter((each) => !each.manifest.archived && fits(each));
}

function currentNotes(scope: Scope, kind: NoteKind): Named[] {
  const db = stateOf(scope);
  return readNotes(db, noteIds(db, kind, "current"), []).map(({ id, title }) => ({ name: id, about: title }));
}
