import { type Advice, type Inputs, phrase, type Remedy, remediesIn } from "./advice.ts";
import { codeOf, type ErrorCode, type ErrorReason } from "./reasons.ts";

/** An error as every front's JSON has it. */
export interface ErrorFields {
  code: ErrorCode;
  reason: ErrorReason;
  message: string;
  hint: string;
  remedies: Remedy[];
}

/** Kept beside the errors, whose fields are the library's promise. */
const ADVICE = new WeakMap<AuwaiError, Advice>();

/** Says what happened, and what to do next: in `hint` for a person, and in `remedies` for a program. */
export class AuwaiError extends Error {
  override readonly name = "AuwaiError";
  readonly code: ErrorCode;
  readonly reason: ErrorReason;
  readonly hint: string;
  // biome-ignore lint/suspicious/noExplicitAny: so that the library's `call` takes a remedy without a cast
  readonly remedies: Array<{ operation: keyof Inputs; input: Record<string, any> }>;

  /** `remedies` is only for an error that is made again from its JSON. */
  constructor(reason: ErrorReason, message: string, advice: Advice, options?: ErrorOptions & { remedies?: Remedy[] }) {
    super(message, options);
    this.code = codeOf(reason);
    this.reason = reason;
    this.hint = phrase(advice);
    this.remedies = (options?.remedies ?? remediesIn(advice)) as AuwaiError["remedies"];
    ADVICE.set(this, advice);
  }
}

/** What its hint and its remedies were made from. */
export function adviceOf(error: AuwaiError): Advice {
  return ADVICE.get(error) ?? error.hint;
}

export function fieldsOf({ code, reason, message, hint, remedies }: AuwaiError): ErrorFields {
  return { code, reason, message, hint, remedies };
}

export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const FULL_DISK_HINT = "free some space, then run the command again; nothing that was saved before is lost";
export const READ_ONLY_HINT = "check its owner and permissions, and that its disk is not mounted read-only";

const SYSTEM_HINTS: Record<string, string> = {
  ENOSPC: FULL_DISK_HINT,
  EDQUOT: FULL_DISK_HINT,
  EFBIG: "raise the limit on file sizes (ulimit -f), then try again",
  EROFS: READ_ONLY_HINT,
  EACCES: READ_ONLY_HINT,
};

/** Gives any thrown value a reason and a hint. */
export function toAuwaiError(error: unknown): AuwaiError {
  if (error instanceof AuwaiError) return error;
  const isOutside = (error instanceof Error && "syscall" in error) || systemCode(error) === "ERR_SQLITE_ERROR";
  const hint = isOutside
    ? (SYSTEM_HINTS[systemCode(error) ?? ""] ?? "check the path, its permissions and the free space, then try again")
    : "this is a fault in Auwai; set AUWAI_DEBUG=1 for a stack trace to report";
  return new AuwaiError(isOutside ? "system_failed" : "internal", messageOf(error), hint, { cause: error });
}

export function pastLimit(what: string, limit: string, hint: Advice): AuwaiError {
  return new AuwaiError("past_limit", `${what} is past the limit of ${limit}`, hint);
}

export function newerFormat(path: string, found: number, known: number): AuwaiError {
  return new AuwaiError(
    "newer_format",
    `${path} has format version ${found}, from a newer Auwai; this one reads up to ${known}`,
    "upgrade Auwai; the file has not been changed",
  );
}
