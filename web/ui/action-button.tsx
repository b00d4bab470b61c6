import { type ComponentProps, type ReactElement, useState } from "react";
import { Button } from "./button.tsx";
import { toastFailure } from "./toasts.tsx";

/** Busy while its action runs. A failure shows as a toast. */
export function ActionButton({
  action,
  ...rest
}: ComponentProps<typeof Button> & { action(): Promise<unknown> }): ReactElement {
  const [busy, setBusy] = useState(false);
  const run = async (): Promise<void> => {
    setBusy(true);
    await action().catch(toastFailure);
    setBusy(false);
  };
  return <Button {...rest} busy={busy} onClick={run} />;
}
