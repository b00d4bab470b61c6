import { useState } from "react";

/** A dry run's result, for as long as the form still says what that was run with. */
export function usePreview<T>(input: object): [preview: T | undefined, keep: (result: T) => void] {
  const key = JSON.stringify(input);
  const [last, setLast] = useState<{ key: string; result: T }>();
  return [last?.key === key ? last.result : undefined, (result) => setLast({ key, result })];
}
