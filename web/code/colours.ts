// Syntax colours. The grammars are a chunk of their own, so text shows at once and gains its colours later.
import { useEffect, useState } from "react";

export interface Token {
  text: string;
  className?: string;
}

/** Past this many characters, colouring would freeze the page for longer than it is worth. */
const MAX_LENGTH = 400_000;

/** The tokens of each line. Undefined until they are ready, and for text that gets none. */
export function useColours(path: string, text: string): Token[][] | undefined {
  const [done, setDone] = useState<{ text: string; lines: Token[][] | undefined }>();
  useEffect(() => {
    let isCurrent = text.length <= MAX_LENGTH;
    if (isCurrent) {
      import("./grammars.ts").then(
        ({ tokenize }) => isCurrent && setDone({ text, lines: tokenize(path, text) }),
        () => {},
      );
    }
    return () => {
      isCurrent = false;
    };
  }, [path, text]);
  return done?.text === text ? done.lines : undefined;
}
