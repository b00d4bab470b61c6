/** What kind of failure this is. Scripts branch on these, so a code keeps its meaning. */
export type ErrorCode =
  /** The arguments are wrong, whatever the state. */
  | "usage"
  /** A file or a value was read, and is malformed or past a limit. */
  | "invalid"
  | "not_found"
  /** A rule forbids the action in the current state. */
  | "refused"
  /** Files changed since they were planned or indexed. */
  | "stale"
  /** Stored by a newer release. */
  | "newer_format"
  /** Git, the file system or another program failed. */
  | "failed"
  /** A fault in Auwai itself. */
  | "internal";

/** Why it happened, where a script may act on that. Like a code, a reason keeps its meaning. */
export const ERROR_REASONS = ["check_failed", "signing_failed", "secret_found"] as const;
export type ErrorReason = (typeof ERROR_REASONS)[number];

/** An error as every front's JSON has it. */
export interface ErrorFields {
  code: ErrorCode;
  reason?: ErrorReason | undefined;
  message: string;
  hint: string;
}

/** Says what happened and, in `hint`, what to type next. */
export class AuwaiError extends Error {
  override readonly name = "AuwaiError";
  readonly code: ErrorCode;
  readonly reason: ErrorReason | undefined;
  readonly hint: string;

  constructor(code: ErrorCode, message: string, hint: string, options?: ErrorOptions & Pick<ErrorFields, "reason">) {
    super(message, options);
    this.code = code;
    this.reason = options?.reason;
    this.hint = hint;
  }
}

export function fieldsOf({ code, reason, message, hint }: AuwaiError): ErrorFields {
  return { code, ...(reason && { reason }), message, hint };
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

/** Gives any thrown value a code and a hint. */
export function toAuwaiError(error: unknown): AuwaiError {
  if (error instanceof AuwaiError) return error;
  const isOutside = (error instanceof Error && "syscall" in error) || systemCode(error) === "ERR_SQLITE_ERROR";
  const hint = isOutside
    ? (SYSTEM_HINTS[systemCode(error) ?? ""] ?? "check the path, its permissions and the free space, then try again")
    : "this is a fault in Auwai; set AUWAI_DEBUG=1 for a stack trace to report";
  return new AuwaiError(isOutside ? "failed" : "internal", messageOf(error), hint, { cause: error });
}

export function pastLimit(what: string, limit: string, hint: string): AuwaiError {
  return new AuwaiError("invalid", `${what} is past the limit of ${limit}`, hint);
}

export function newerFormat(path: string, found: number, known: number): AuwaiError {
  return new AuwaiError(
    "newer_format",
    `${path} has format version ${found}, from a newer Auwai; this one reads up to ${known}`,
    "upgrade Auwai; the file has not been changed",
  );
}
