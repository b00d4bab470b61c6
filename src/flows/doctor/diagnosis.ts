import { type Host, toAuwaiError } from "../../base/index.ts";
import { DamagedOriginal } from "./copies.ts";
import { salvage } from "./salvage.ts";

export interface Diagnosis {
  /** A problem makes some command fail. A warning mends itself, or matters only to some uses. */
  status: "ok" | "warning" | "problem";
  message: string;
  fix: string | null;
  /** Set when Auwai can carry out the fix and lose nothing. */
  repair?: Repair;
}

/** Gets the real databases, where a check has copies. It says what it did. */
export type Repair = (host: Host) => string | Promise<string>;

/** Looks at one thing, and changes nothing. What it throws is a problem too, with the error's hint as the fix. */
export type Check<Subject> = (subject: Subject) => Diagnosis[] | Promise<Diagnosis[]>;

export function ok(message: string): Diagnosis {
  return { status: "ok", message, fix: null };
}

export function warning(message: string, fix: string): Diagnosis {
  return { status: "warning", message, fix };
}

export function problem(message: string, fix: string): Diagnosis {
  return { status: "problem", message, fix };
}

export function repairable(message: string, repair: Repair): Diagnosis {
  return { ...warning(message, "auwai doctor --fix"), repair };
}

export async function diagnose<Subject>(check: Check<Subject>, subject: Subject): Promise<Diagnosis[]> {
  try {
    return await check(subject);
  } catch (error) {
    const { message, hint } = toAuwaiError(error);
    if (!(error instanceof DamagedOriginal)) return [problem(message, hint)];
    return [{ ...problem(message, hint), repair: () => salvage(error.path, error.migrations) }];
  }
}

/** Runs the check on each subject in turn, so that one that fails does not hide the others. */
export async function diagnoseEach<Subject>(subjects: readonly Subject[], check: Check<Subject>): Promise<Diagnosis[]> {
  const found: Diagnosis[] = [];
  for (const subject of subjects) found.push(...(await diagnose(check, subject)));
  return found;
}
