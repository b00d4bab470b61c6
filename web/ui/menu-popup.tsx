import { CheckIcon } from "@primer/octicons-react";
import * as Radix from "@radix-ui/react-dropdown-menu";
import { type ReactElement, useRef } from "react";
import type { MenuProps } from "./menu-items.ts";

export default function MenuPopup({ label, items, trigger, align = "end" }: MenuProps): ReactElement {
  const chosen = useRef<() => void>(undefined);
  // Once the button has the focus again, so that a dialog gives it back there.
  const runChosen = (): void => {
    if (chosen.current) queueMicrotask(chosen.current);
    chosen.current = undefined;
  };
  return (
    <Radix.Root modal={false} defaultOpen>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className="popup"
          align={align}
          sideOffset={4}
          collisionPadding={8}
          aria-label={label}
          onCloseAutoFocus={runChosen}
        >
          {items.flatMap((item, at) => {
            if (!item) return [];
            const { label: words, icon: Glyph, isDangerous, isChecked, startsGroup, run } = item;
            return [
              startsGroup && <hr key={`above ${words}`} />,
              <Radix.Item
                key={String(at)}
                className="choice row"
                data-tone={isDangerous ? "danger" : undefined}
                onSelect={() => {
                  chosen.current = run;
                }}
              >
                {Glyph && <Glyph />}
                <span className="grow clip">{words}</span>
                {isChecked && <CheckIcon aria-label="current" />}
              </Radix.Item>,
            ];
          })}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
