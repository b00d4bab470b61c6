// Apart from the parser, whose types the library's users do not have.

export interface Definition {
  name: string;
  /** On one line, with no body and no value. */
  signature: string;
  line: number;
  /** It belongs to a type, though it may stand outside it. */
  isMember: boolean;
  members: Definition[];
}
