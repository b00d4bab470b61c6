import "./controls.css";
import type { Icon } from "@primer/octicons-react";
import type { ComponentProps, ReactElement } from "react";

interface Props extends ComponentProps<"button"> {
  variant?: "default" | "primary" | "danger" | "quiet";
  icon?: Icon;
  /** Names a button that shows only its icon. */
  label?: string;
  compact?: boolean;
  busy?: boolean;
}

export function Button({
  variant,
  icon: Glyph,
  label,
  compact,
  busy,
  className,
  children,
  ...rest
}: Props): ReactElement {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      {...rest}
      // Not `disabled`, which would take the focus away.
      {...(busy && { "aria-busy": true, "aria-disabled": true, onClick: (event) => event.preventDefault() })}
      className={["button", variant, compact && "compact", !children && "square", className].filter(Boolean).join(" ")}
    >
      {busy ? <Spinner /> : Glyph && <Glyph />}
      {children}
    </button>
  );
}

export function Spinner(): ReactElement {
  return <span className="spinner" />;
}
