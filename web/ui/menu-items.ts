import type { Icon } from "@primer/octicons-react";
import type { ComponentProps, ReactElement } from "react";

interface MenuItem {
  label: string;
  icon?: Icon;
  isDangerous?: boolean;
  isChecked?: boolean;
  /** Draws a line above it. */
  startsGroup?: boolean;
  run(): void;
}

export interface MenuProps {
  label: string;
  items: ReadonlyArray<MenuItem | false | null | undefined>;
  trigger?: ReactElement<ComponentProps<"button">>;
  align?: "start" | "end";
}
