import { toAuwaiError } from "../base/errors.ts";

export interface Diagnosis {
  /** A problem makes some command fail. A warning mends itself, or matters only to some uses. */
  status: "ok" | "warning" | "problem";
  message: string;
  fix: string | null;
}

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

export async function diagnose<Subject>(check: Check<Subject>, subject: Subject): Promise<Diagnosis[]> {
  try {
    return await check(subject);
  } catch (error) {
    const { message, hint } = toAuwaiError(error);
    return [problem(message, hint)];
  }
}

/** Runs the check on each subject in turn, so that one that fails does not hide the others. */
export async function diagnoseEach<Subject>(subjects: readonly Subject[], check: Check<Subject>): Promise<Diagnosis[]> {
  const found: Diagnosis[] = [];
  for (const subject of subjects) found.push(...(await diagnose(check, subject)));
  return found;
}
