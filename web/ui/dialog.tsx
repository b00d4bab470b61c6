// One dialog at a time, opened from anywhere: showDialog(<TaskForm />).
import "./overlays.css";
import { XIcon } from "@primer/octicons-react";
import * as Radix from "@radix-ui/react-dialog";
import { type ReactElement, type ReactNode, Suspense } from "react";
import { Boundary } from "./boundary.tsx";
import { Button } from "./button.tsx";
import { Failed } from "./states.tsx";
import { createStore, useStore } from "./store.ts";

const current = createStore<ReactElement | null>(null);
let opener: Element | null = null;

export function showDialog(dialog: ReactElement): void {
  if (current.get() === null) opener = document.activeElement;
  current.set(dialog);
}

export function closeDialog(): void {
  current.set(null);
}

export function currentDialog(): ReactElement | null {
  return current.get();
}

export function DialogOutlet(): ReactElement {
  const dialog = useStore(current);
  const broken = (error: unknown): ReactElement => (
    <Dialog title="This cannot be shown">
      <Failed error={error} retry={() => location.reload()} />
    </Dialog>
  );
  return (
    <Boundary subject={dialog} fallback={broken}>
      <Suspense>{dialog}</Suspense>
    </Boundary>
  );
}

interface Props {
  title: string;
  /** For one that draws its own frame. Its title is then only spoken. */
  className?: string;
  children: ReactNode;
}

export function Dialog({ title, className, children }: Props): ReactElement {
  return (
    <Radix.Root open onOpenChange={closeDialog}>
      {/* Radix's own overlay adds a style element, which the content security policy forbids. */}
      <div className="veil" />
      <Radix.Content
        className={className ?? "dialog"}
        aria-describedby={undefined}
        onOpenAutoFocus={(event) => {
          const first = (event.target as HTMLElement).querySelector<HTMLElement>(
            ":is(input, textarea, select):enabled",
          );
          if (first) event.preventDefault();
          first?.focus();
        }}
        onCloseAutoFocus={(event) => {
          event.preventDefault();
          if (!currentDialog() && opener instanceof HTMLElement) opener.focus();
        }}
        onInteractOutside={(event) => (event.target as Element).closest(".toasts") && event.preventDefault()}
      >
        <header className={className ? "unseen" : "row"}>
          <Radix.Title className="grow clip">{title}</Radix.Title>
          {!className && <Button variant="quiet" icon={XIcon} label="Close" onClick={closeDialog} />}
        </header>
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}
