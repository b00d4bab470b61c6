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

/** Says what happened and, in `hint`, what to type next. */
export class AuwaiError extends Error {
  override readonly name = "AuwaiError";
  readonly code: ErrorCode;
  readonly hint: string;

  constructor(code: ErrorCode, message: string, hint: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.hint = hint;
  }
}

export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Gives any thrown value a code and a hint. */
export function toAuwaiError(error: unknown): AuwaiError {
  if (error instanceof AuwaiError) return error;
  const isOutside = (error instanceof Error && "syscall" in error) || systemCode(error) === "ERR_SQLITE_ERROR";
  const hint = isOutside
    ? "check the path, its permissions and the free space, then try again"
    : "this is a fault in Auwai; set AUWAI_DEBUG=1 for a stack trace to report";
  return new AuwaiError(isOutside ? "failed" : "internal", messageOf(error), hint, { cause: error });
}

export function newerFormat(path: string, found: number, known: number): AuwaiError {
  return new AuwaiError(
    "newer_format",
    `${path} has format version ${found}, from a newer Auwai; this one reads up to ${known}`,
    "upgrade Auwai; the file has not been changed",
  );
}
