import { CheckIcon, type Icon, KebabHorizontalIcon } from "@primer/octicons-react";
import * as Radix from "@radix-ui/react-dropdown-menu";
import { type ReactElement, useRef } from "react";
import { Button } from "./button.tsx";

export interface MenuItem {
  label: string;
  icon?: Icon;
  isDangerous?: boolean;
  isChecked?: boolean;
  /** Draws a line above it. */
  startsGroup?: boolean;
  run(): void;
}

interface Props {
  label: string;
  items: ReadonlyArray<MenuItem | false | null | undefined>;
  trigger?: ReactElement;
  align?: "start" | "end";
}

export function Menu({ label, items, trigger, align = "end" }: Props): ReactElement {
  const chosen = useRef<() => void>(undefined);
  // Once the button has the focus again, so that a dialog gives it back there.
  const runChosen = (): void => {
    if (chosen.current) queueMicrotask(chosen.current);
    chosen.current = undefined;
  };
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>
        {trigger ?? <Button variant="quiet" icon={KebabHorizontalIcon} label={label} />}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className="popup"
          align={align}
          sideOffset={4}
          collisionPadding={8}
          aria-label={label}
          onCloseAutoFocus={runChosen}
        >
          {items.flatMap((item) => {
            if (!item) return [];
            const { label: words, icon: Glyph, isDangerous, isChecked, startsGroup, run } = item;
            return [
              startsGroup && <hr key={`above ${words}`} />,
              <Radix.Item
                key={words}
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
